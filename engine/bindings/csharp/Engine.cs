using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using static Partylog.Native;

namespace Partylog
{
    /// <summary>
    /// The one writer of a log. Use it from one thread, and call <see cref="Pump"/> each frame. Tasks
    /// complete and events are raised only there, once what they show is on the disk. Queries may
    /// come from any thread.
    /// </summary>
    public sealed partial class Engine : IDisposable
    {
        private readonly EngineHandle handle;
        private readonly Line line = new();
        /// <summary>A <c>TaskCompletionSource</c> of a <see cref="Result"/> or of JSON text, for each tag.</summary>
        private readonly Dictionary<long, object> unanswered = new();
        /// <summary>Arrays of messages, of which the first may be partly read.</summary>
        private readonly Queue<Json> polled = new();
        private readonly HandlerCalls handlerCalls = new();
        private long lastTag;

        /// <summary>Every push, before the event of its own kind.</summary>
        public event Action<Push>? OnPush;
        /// <summary>Upkeep failed without harm to the log, or the clock looks wrong.</summary>
        public event Action<string>? OnWarning;

        /// <summary>Starts a log if the directory is missing or empty. <c>:memory:</c> is a log for tests.</summary>
        /// <exception cref="PartylogException"/>
        public Engine(string directory, Options? options = null)
        {
            (options ?? new Options()).AddTo(line);
            Take(Check(partylog_open(Utf8Path(directory), line.Finish(), out handle, out var text), text));
        }

        /// <summary>Never waits for the disk. The task fails only with a <see cref="PartylogException"/>.</summary>
        /// <exception cref="FormatException">The <c>Attributes</c> of its properties are not JSON.</exception>
        public Task<Result> Submit(string actor, PlayerCommand command, Context? context = null)
        {
            Write.Text(line.Restart().Key("actor"), actor);
            return SubmitLine(command, context);
        }

        public Task<Result> Submit(HostCommand command, Context? context = null)
        {
            line.Restart();
            return SubmitLine(command, context);
        }

        /// <summary>
        /// Runs a line of JSON from the client of <paramref name="actor"/>, which cannot speak for the
        /// host or for another player. The answer is JSON that is safe to send back. Wrong join codes
        /// are counted for <paramref name="source"/>, such as the client's address.
        /// </summary>
        public Task<string> SubmitClient(string actor, string line, Facts? facts = null, string source = "")
        {
            var sender = this.line.Restart();
            Write.Text(sender.Key("actor"), actor);
            Write.Text(sender.Key("source"), source);
            if (facts != null) Write.Object(sender.Key("facts"), facts.AddTo);
            return Started<string>(partylog_submit_client(handle, sender.Finish(), Utf8(line), ++lastTag, out var text), text);
        }

        /// <summary>Takes players out of the whole log, in the background, and gives a receipt as JSON.</summary>
        public Task<string> Erase(IEnumerable<string> players, string origin = "")
        {
            // Not the shared line, since enumerating runs the caller's code.
            var request = new Line();
            Write.List(request.Key("players"), players, Write.Text);
            Write.Text(request.Key("origin"), origin);
            return Started<string>(partylog_erase(handle, request.Finish(), ++lastTag, out var text), text);
        }

        /// <summary>
        /// Fires the timers that are due, completes tasks and raises events. The engine spends about
        /// <paramref name="budget"/> at most, and leaves the rest for the next call. So does a handler
        /// that throws.
        /// </summary>
        /// <exception cref="PartylogException">The log cannot be written. All open tasks fail too.</exception>
        public void Pump(TimeSpan? budget = null)
        {
            long halfInMicroseconds = budget is { } given ? Math.Max(given.Ticks / 20, 0) : -1;
            try
            {
                // If the log has failed, polling says so, once it has given the answers before that.
                _ = partylog_tick(handle, halfInMicroseconds, out var text);
                Take(text);
                Enqueue(Check(partylog_poll_for(handle, halfInMicroseconds, out text), text));
            }
            catch (PartylogException failure)
            {
                Deliver();
                FailAll(failure);
                throw;
            }
            Deliver();
        }

        /// <summary>
        /// Stores what was submitted, delivers it, and lets go of the log. If that cannot be stored,
        /// its tasks fail. So does that of an unfinished erasure, which the next writer finishes.
        /// </summary>
        /// <exception cref="AggregateException">Handlers threw. All the rest was still done.</exception>
        public void Dispose()
        {
            if (handle.IsClosed) return;
            var thrown = new List<Exception>();
            // Deliver while the engine is open, so that handlers can query it. Closing reports any failure.
            PollIgnoringFailure();
            _ = partylog_apply(handle, Utf8("{\"do\":\"tick\"}"), out var onceAllIsStored);
            Take(onceAllIsStored);
            PollIgnoringFailure();
            DeliverAll(thrown);
            if (!handle.IsClosed)
            {
                var (status, text) = handle.Finish();
                if (status == 0) Enqueue(text);
                DeliverAll(thrown);
                FailAll(new PartylogException(Failure.Store, status == 0 ? "The engine was closed first." : Take(text) ?? ""));
            }
            if (thrown.Count > 0) throw new AggregateException(thrown);
        }

        private void PollIgnoringFailure()
        {
            int status = partylog_poll_for(handle, -1, out var text);
            if (status == 0) Enqueue(text);
            else Take(text);
        }

        private Task<Result> SubmitLine(Command command, Context? context)
        {
            Write.Text(line.Key("do"), command.Word);
            command.AddTo(line);
            context?.AddTo(line, command);
            return Started<Result>(partylog_submit(handle, line.Finish(), ++lastTag, out var text), text);
        }

        /// <summary>The task of the call that was just made with <see cref="lastTag"/>.</summary>
        private Task<T> Started<T>(int status, IntPtr text)
        {
            string message = Take(text) ?? "Too many commands are unanswered.";
            if (status != 0) return Task.FromException<T>(new PartylogException((Failure)status, message));
            var source = new TaskCompletionSource<T>();
            unanswered.Add(lastTag, source);
            return source.Task;
        }

        private void Enqueue(IntPtr text)
        {
            if (text == IntPtr.Zero) return;
            var messages = TakeJson(text);
            messages.Open();
            polled.Enqueue(messages);
        }

        private bool HasDeliveries => handlerCalls.Count > 0 || polled.Count > 0;

        // A handler may pump or throw. Each call waits its turn in a queue, so none is lost or overtaken.
        private void Deliver()
        {
            while (HasDeliveries)
            {
                if (handlerCalls.MakeNext()) continue;
                if (polled.Peek().NextElement()) Dispatch(polled.Peek());
                else polled.Dequeue().Dispose();
            }
        }

        private void DeliverAll(List<Exception> thrown)
        {
            while (HasDeliveries)
            {
                try
                {
                    Deliver();
                }
                catch (Exception exception)
                {
                    thrown.Add(exception);
                }
            }
        }

        private void Dispatch(Json message)
        {
            var start = message.Place;
            object? waiter = null, answer = null;
            try
            {
                for (message.Open(); message.NextField();)
                {
                    if (message.Is("push")) RaisePush(message);
                    else if (message.Is("warning")) handlerCalls.Add(OnWarning, Read.Text(message));
                    else if (message.Is("tag")) unanswered.Remove(Read.Long(message), out waiter);
                    else if (message.Is("answer")) answer = waiter is TaskCompletionSource<Result> ? new Result(message) : Read.JsonText(message);
                }
            }
            catch
            {
                // The next message must be read from its start.
                message.Place = start;
                message.Skip();
                throw;
            }
            // Only now, since a task's continuation may pump.
            (waiter as TaskCompletionSource<Result>)?.SetResult((Result)answer!);
            (waiter as TaskCompletionSource<string>)?.SetResult((string)answer!);
        }

        private void Raise<T>(T push, Json json, Action<T>? ofItsKind) where T : Push
        {
            int start = json.Place;
            push.ReadFrom(json);
            push.Json = json.TextSince(start);
            handlerCalls.Add<Push>(OnPush, push);
            handlerCalls.Add(ofItsKind, push);
        }

        private void FailAll(Exception failure)
        {
            foreach (long tag in new List<long>(unanswered.Keys))
            {
                unanswered.Remove(tag, out var waiter);
                (waiter as TaskCompletionSource<Result>)?.SetException(failure);
                (waiter as TaskCompletionSource<string>)?.SetException(failure);
            }
        }
    }
}
