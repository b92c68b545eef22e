using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Partylog.Client
{
    /// <summary>A signed-in socket, which is opened again whenever it closes or falls silent. It works only within <see cref="Step"/>.</summary>
    internal sealed class Connection
    {
        private static readonly TimeSpan FirstBackoff = TimeSpan.FromMilliseconds(200), LongestBackoff = TimeSpan.FromSeconds(10);

        private readonly Options options;
        private readonly Func<Task<string>> token;
        private readonly Uri url;
        private readonly Client client;
        private readonly Stopwatch clock = Stopwatch.StartNew();
        private readonly Random dice = new(Guid.NewGuid().GetHashCode());
        /// <summary>Null while it waits for the next one.</summary>
        private Attempt? attempt;
        /// <summary>Of the next attempt, or else of this one's next heartbeat. Null once it is closed.</summary>
        private TimeSpan? due = TimeSpan.Zero;
        private TimeSpan backoff = FirstBackoff;
        private int rejections;

        internal Connection(Options options, Client client)
        {
            (this.options, this.client) = (options, client);
            token = options.Token ?? throw new ArgumentException("The option Token is missing.", nameof(options));
            if (!Regex.IsMatch(options.Url, "^(http|ws)s?://"))
                throw new ArgumentException($"The Url must begin with https:// or http://, unlike '{options.Url}'.", nameof(options));
            url = new Uri(Regex.Replace(options.Url, "^http", "ws").TrimEnd('/') + "/v1/socket?changes=true");
        }

        internal bool IsOnline { get; private set; }
        /// <summary>Why it was last lost.</summary>
        internal string Failure { get; private set; } = "The server cannot be reached.";
        internal TimeSpan Now => clock.Elapsed;

        /// <summary>A negative wait is an infinite one.</summary>
        internal TimeSpan After(TimeSpan wait) => wait < TimeSpan.Zero || wait > TimeSpan.MaxValue - Now ? TimeSpan.MaxValue : Now + wait;

        internal void Send(string text) => attempt?.Socket?.Send(text);

        /// <summary>A player who has been rejected may have logged in since.</summary>
        internal void Hurry()
        {
            if (rejections > 0 && attempt == null && due > After(FirstBackoff)) due = After(FirstBackoff);
        }

        internal void Close()
        {
            Drop("The client is closed.");
            due = null;
        }

        internal bool HasNews => attempt is { News: { IsEmpty: false } };

        /// <summary>Deals with one thing that has happened. False if nothing has.</summary>
        internal bool Step()
        {
            if (attempt is { Token: { IsCompleted: true } given })
            {
                attempt.Token = null;
                TakeToken(attempt, given);
            }
            else if (attempt != null && attempt.News.TryDequeue(out var news))
            {
                attempt.SilentBeats = 0;
                if (news is Json message) Receive(attempt, message);
                else if (news is string cause) Lose(cause);
                else Send(attempt.SignIn);
            }
            else if (due <= Now)
            {
                due = After(options.Heartbeat);
                if (attempt == null) attempt = new Attempt(client) { Token = AskForToken() };
                else if (++attempt.SilentBeats > 2) Lose("The server does not answer.");
                else if (IsOnline) client.SendHeartbeat();
            }
            else return false;
            return true;
        }

        internal void Lose(string cause, bool isRejection = false)
        {
            rejections = isRejection ? rejections + 1 : 0;
            Drop(cause);
            // At random, so that a restarted server does not get all its players at once.
            due = After(backoff * (0.5 + dice.NextDouble() / 2));
            backoff = 2 * backoff < LongestBackoff ? 2 * backoff : LongestBackoff;
            // The first may only have been a stale token.
            client.Lost(cause, isUnauthorized: rejections > 1);
        }

        private void Drop(string cause)
        {
            Failure = cause;
            IsOnline = false;
            attempt?.Socket?.Dispose();
            attempt = null;
        }

        private async Task<string> AskForToken() => await token().ConfigureAwait(false);

        private void TakeToken(Attempt own, Task<string> given)
        {
            try
            {
                var line = new Line();
                Write.Text(line.Key("token"), given.GetAwaiter().GetResult());
                own.SignIn = line.FinishAsText();
                if (own.Socket != null) Send(own.SignIn);
                else own.Socket = options.OpenSocket(url, own);
            }
            catch (Exception failure)
            {
                // If a renewal fails, the server asks again while the old token lasts.
                if (own.Socket == null) Lose(failure.Message);
            }
        }

        private void Receive(Attempt own, Json message)
        {
            try
            {
                message.Open();
                message.Seek("type").NextWord();
                if (message.Is("expiring")) own.Token = AskForToken();
                else if (message.Is("rejected")) Lose(Read.Text(message.Seek("message")), isRejection: true);
                else if (message.Is("welcome"))
                {
                    (IsOnline, backoff, rejections) = (true, FirstBackoff, 0);
                    client.Welcomed(Read.Text(message.Seek("player")));
                }
                else if (!message.Is("renewed")) client.Receive(message);
            }
            catch (Exception flaw) when (flaw is FormatException or ArgumentException or IndexOutOfRangeException or Newtonsoft.Json.JsonException)
            {
                Lose("The server has sent what the client cannot read.");
            }
            finally
            {
                message.Dispose();
            }
        }

        /// <summary>One socket's life. What it reports after it has been dropped is never read.</summary>
        private sealed class Attempt : ISocketListener
        {
            private readonly Client client;
            /// <summary>A <see cref="Json"/> message, the cause of its end, or else the news that it is open.</summary>
            internal readonly ConcurrentQueue<object> News = new();
            /// <summary>While one is awaited.</summary>
            internal Task<string>? Token;
            internal string SignIn = "";
            internal ISocket? Socket;
            internal int SilentBeats;

            internal Attempt(Client client) => this.client = client;

            public void Opened() => Add(this);
            public void Received(ReadOnlySpan<byte> utf8) => Add(new Json(utf8));
            public void Closed(string cause) => Add(cause);

            private void Add(object news)
            {
                News.Enqueue(news);
                client.PollSoon();
            }
        }
    }
}
