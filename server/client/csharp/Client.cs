using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using static System.Globalization.CultureInfo;

namespace Partylog.Client
{
    /// <summary>
    /// One player's connection to <c>partylog serve</c>. It stays connected until it is closed. Use it from one
    /// thread. Its state changes, its events are raised and its tasks complete only within <see cref="Poll"/>.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        private readonly PlayerState state = new();
        private readonly HandlerCalls calls = new();
        private readonly Connection connection;
        private readonly Outbox outbox;
        private readonly SynchronizationContext? context;
        private readonly Timer? timer;
        /// <summary>A player's request ids must differ across their devices. They are no secret.</summary>
        private readonly string requestPrefix = Guid.NewGuid().ToString("N")[..12];
        private long requests;
        private int isPollPosted;

        /// <summary><see cref="IsOnline"/>, the party, the invites, the ticket or the match may have changed.</summary>
        public event Action? OnChange;
        /// <summary>Every push, before the event of its own kind.</summary>
        public event Action<Push>? OnPush;
        public event Action<PartyMessage>? OnMessage;
        /// <summary>Why the connection was lost or could not be made. The client tries again.</summary>
        public event Action<string>? OnOffline;

        /// <exception cref="ArgumentException"/>
        public Client(Options options)
        {
            connection = new Connection(options, this);
            outbox = new Outbox(connection, calls, options.Timeout);
            KeptCode = options.KeptCode;
            context = options.SynchronizationContext;
            if (context != null) timer = new Timer(_ => PollSoon(), null, 0, 50);
        }

        public bool IsOnline => connection.IsOnline;
        /// <summary>Null until the first connection is made.</summary>
        public string? Player { get; private set; }
        public Party? Party => state.Party;
        /// <summary>Those to the player, and those from them, oldest first.</summary>
        public IReadOnlyList<PendingInvite> Invites => new List<PendingInvite>(state.Invites.Values);
        public Ticket? Ticket => state.Ticket;
        /// <summary>The match that the player plays, or is asked to confirm.</summary>
        public MatchView? Match => state.Match;
        /// <summary>Holds the last join code that the player made. Store it as a secret, for <see cref="Options.KeptCode"/>.</summary>
        public string KeptCode { get; private set; }

        /// <summary>
        /// Commands run in the order of the calls, and each at most once. A refusal is an answer, and so is a
        /// timeout: <c>Unavailable</c> if the command did not run, and <c>OutcomeUnknown</c> if it may have.
        /// </summary>
        /// <exception cref="FormatException">The <c>Attributes</c> of its properties are not JSON.</exception>
        public Task<Answer> Run(PlayerCommand command, Context? context = null)
        {
            var line = LineOf("do", command);
            Write.Text(line.Key("request_id"), context?.RequestId ?? $"{requestPrefix}-{(++requests).ToString(InvariantCulture)}");
            if (context?.Party is { } party && !command.NamesParty) Write.PartyId(line.Key("party"), party);
            if (context?.ExpectedVersion is { } version) Write.Long(line.Key("expected_version"), version);
            return outbox.Send(line, mayRepeat: true, BelievedParty);
        }

        public Task<Answer> Ask(Query query) => outbox.Send(LineOf("ask", query), mayRepeat: true);

        /// <summary>Sends a text to the other members who are online. It is not retried.</summary>
        public Task<Answer> Say(string text) => Say(Write.Text, text);

        /// <summary>The same for any JSON value.</summary>
        /// <exception cref="FormatException"/>
        public Task<Answer> SayJson(string json) => Say(Write.JsonText, json);

        /// <summary>The last join code that the player made, if it still leads to their party.</summary>
        public async Task<string?> JoinCode()
        {
            string[] kept = KeptCode.Split(' ');
            if (kept.Length != 2) return null;
            var answer = await Ask(new Queries.Code());
            return ((long?)answer.CodeId)?.ToString(InvariantCulture) == kept[0] ? kept[1] : null;
        }

        /// <summary>Never waits. If a handler throws, the next call goes on after it.</summary>
        public void Poll()
        {
            do outbox.Step();
            while (calls.MakeNext() || connection.Step());
        }

        /// <summary>Ends the connection for good, and answers the lines that wait.</summary>
        public void Close()
        {
            timer?.Dispose();
            connection.Close();
            outbox.Close();
            calls.Add(OnChange);
            Poll();
        }

        public void Dispose() => Close();

        // The connection calls these. Only the first may come on another thread.

        internal void PollSoon()
        {
            if (context == null || Interlocked.Exchange(ref isPollPosted, 1) == 1) return;
            context.Post(static self =>
            {
                Volatile.Write(ref ((Client)self).isPollPosted, 0);
                ((Client)self).Poll();
            }, this);
        }

        internal void Welcomed(string player) => Player = player;

        internal void Lost(string cause, bool isUnauthorized)
        {
            outbox.ConnectionLost(isUnauthorized);
            calls.Add(OnOffline, cause);
            calls.Add(OnChange);
        }

        /// <summary>Outside a party a heartbeat would be refused, and logged.</summary>
        internal void SendHeartbeat() =>
            _ = outbox.Send(Party != null ? LineOf("do", new Commands.Heartbeat()) : LineOf("ask", new Queries.Members()), mayRepeat: false);

        /// <summary>The message's word is its type.</summary>
        internal void Receive(Json message)
        {
            message.Place = 0;
            if (message.Is("answer")) Receive(Read.Answer(message));
            else if (message.Is("change")) Receive(Read.Change(message));
            else if (message.Is("message")) calls.Add(OnMessage, new PartyMessage(message));
            else RaisePush(message);
        }

        private PartyId? BelievedParty => state.IsKnown ? Party?.Id ?? 0 : null;

        private static Line LineOf(string verb, Command command)
        {
            var line = new Line();
            Write.Text(line.Key(verb), command.Word);
            command.AddTo(line);
            return line;
        }

        private Task<Answer> Say(Action<Line, string> write, string message)
        {
            var line = new Line();
            write(line.Key("say"), message);
            return outbox.Send(line, mayRepeat: false, BelievedParty);
        }

        private void Receive(Answer answer)
        {
            // The server leaves out what the pushes so far add up to.
            if (answer.At != null && !answer.Repeated) answer.Party ??= Party;
            if (answer.Code.Length > 0 && answer.CodeId is { } id) KeptCode = $"{((long)id).ToString(InvariantCulture)} {answer.Code}";
            outbox.Receive(answer);
        }

        private void Receive(Change change)
        {
            if (state.PartyAfter(change) is { } party) Raise(new Pushes.Sync { To = Player ?? "", Position = change.Position, Party = party }, null, OnSync);
            else connection.Lose("The client is out of step with the server.");
        }

        private void Raise<T>(T push, Json? json, Action<T>? ofItsKind) where T : Push
        {
            if (json != null) push.ReadFrom(json);
            if (state.Apply(push)) calls.Add(OnChange);
            calls.Add<Push>(OnPush, push);
            calls.Add(ofItsKind, push);
        }
    }
}
