using System;
using System.Collections.Generic;
using System.Text;
using System.Threading.Tasks;
using static System.Globalization.CultureInfo;

namespace Partylog.Client
{
    /// <summary>Sends lines one at a time, so that a retry cannot overtake or be overtaken.</summary>
    internal sealed class Outbox
    {
        private static readonly TimeSpan BetweenTries = TimeSpan.FromMilliseconds(250);
        private const int LongestLineBytes = 65_000;

        private readonly Connection connection;
        private readonly HandlerCalls calls;
        private readonly TimeSpan timeout;
        private readonly Queue<Pending> waiting = new();
        /// <summary>When the first is to be sent. Null while it is in flight.</summary>
        private TimeSpan? sendAt = TimeSpan.Zero;
        private long lastTag;
        private bool isClosed;

        internal Outbox(Connection connection, HandlerCalls calls, TimeSpan timeout) =>
            (this.connection, this.calls, this.timeout) = (connection, calls, timeout);

        /// <summary><paramref name="meantFor"/> is the party that the player believes to be in: 0 for none, and null if they cannot know.</summary>
        internal Task<Answer> Send(Line line, bool mayRepeat, PartyId? meantFor = null)
        {
            Write.Long(line.Key("tag"), ++lastTag);
            var pending = new Pending(lastTag, line.FinishAsText(), mayRepeat, connection.After(timeout)) { MeantFor = meantFor };
            if (Encoding.UTF8.GetByteCount(pending.Text) > LongestLineBytes)
                return Task.FromResult(Refusal(Reason.Invalid, $"the line is longer than {LongestLineBytes} bytes"));
            if (isClosed) return Task.FromResult(Refusal(Reason.Unavailable, connection.Failure));
            waiting.Enqueue(pending);
            connection.Hurry();
            Step();
            return pending.Task;
        }

        /// <summary>Gives up what has waited too long, and sends the next line if it can.</summary>
        internal void Step()
        {
            // After a long pause between polls, the answer may be among the news.
            if (sendAt == null && connection.HasNews) return;
            while (waiting.Count > 0 && waiting.Peek().Deadline <= connection.Now) GiveUp(Reason.Unavailable);
            if (waiting.Count == 0 || !connection.IsOnline || !(sendAt <= connection.Now)) return;
            var next = waiting.Peek();
            (next.WasSent, sendAt) = (true, null);
            connection.Send(next.MeantFor is { } party ? $"{next.Text[..^1]},\"meant_for\":{((long)party).ToString(InvariantCulture)}}}" : next.Text);
        }

        internal void Receive(Answer answer)
        {
            // The tag is null if the server could not read the line.
            if (sendAt != null || (answer.Tag ?? waiting.Peek().Tag) != waiting.Peek().Tag) return;
            if (answer.Reason is Reason.Unavailable or Reason.OutcomeUnknown && waiting.Peek().MayRepeat)
            {
                sendAt = connection.After(BetweenTries);
                return;
            }
            Settle(answer);
            if (answer.MovedTo == null) return;
            foreach (var later in waiting)
            {
                if (later.MeantFor != null) later.MeantFor = answer.MovedTo;
            }
        }

        internal void ConnectionLost(bool isUnauthorized)
        {
            if (sendAt == null && !waiting.Peek().MayRepeat) GiveUp(Reason.Unavailable);
            while (isUnauthorized && waiting.Count > 0) GiveUp(Reason.Unauthorized);
            sendAt = TimeSpan.Zero;
        }

        /// <summary>Call it once the connection is closed.</summary>
        internal void Close()
        {
            isClosed = true;
            while (waiting.Count > 0) GiveUp(Reason.Unavailable);
        }

        private static Answer Refusal(Reason reason, string message) => new() { Reason = reason, Message = message };

        private void GiveUp(Reason ifUnsent) =>
            Settle(Refusal(waiting.Peek().WasSent ? Reason.OutcomeUnknown : ifUnsent,
                connection.IsOnline ? "The server did not answer in time." : connection.Failure));

        private void Settle(Answer answer)
        {
            calls.Add<Answer>(waiting.Dequeue().SetResult, answer);
            sendAt = TimeSpan.Zero;
        }

        private sealed class Pending : TaskCompletionSource<Answer>
        {
            internal readonly long Tag;
            internal readonly string Text;
            internal readonly bool MayRepeat;
            internal readonly TimeSpan Deadline;
            internal PartyId? MeantFor;
            internal bool WasSent;

            internal Pending(long tag, string text, bool mayRepeat, TimeSpan deadline) =>
                (Tag, Text, MayRepeat, Deadline) = (tag, text, mayRepeat, deadline);
        }
    }
}
