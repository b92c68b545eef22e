using System;
using System.Threading;
using System.Threading.Tasks;

namespace Partylog.Client
{
    public sealed class Options
    {
        /// <summary>The server, such as <c>https://parties.example</c>.</summary>
        public string Url { get; set; } = "";
        /// <summary>Gives the player's token. It is called for each connection, and again when the token is about to expire.</summary>
        public Func<Task<string>>? Token { get; set; }
        /// <summary>How long a line is retried. Keep it below the log's <c>request_window</c>.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(30);
        /// <summary>The time between heartbeats. Twice that in silence counts as a lost connection.</summary>
        public TimeSpan Heartbeat { get; set; } = TimeSpan.FromSeconds(10);
        /// <summary>What <see cref="Client.KeptCode"/> was in an earlier run of the game.</summary>
        public string KeptCode { get; set; } = "";
        /// <summary>
        /// The client polls itself there. If it is null, call <see cref="Client.Poll"/> each frame. Under WebGL,
        /// which has no timers, do that anyway.
        /// </summary>
        public SynchronizationContext? SynchronizationContext { get; set; } = SynchronizationContext.Current;
        /// <summary>Begins to connect. Replace it where <c>ClientWebSocket</c> does not work, as under WebGL.</summary>
        public Func<Uri, ISocketListener, ISocket> OpenSocket { get; set; } = (url, listener) => new SystemSocket(url, listener);
    }

    /// <summary>What any command can come with.</summary>
    public sealed class Context
    {
        /// <summary>By default the client makes one.</summary>
        public string? RequestId { get; set; }
        /// <summary>Refuse the command unless the player is in this party.</summary>
        public PartyId? Party { get; set; }
        public long? ExpectedVersion { get; set; }
    }

    /// <summary>Any of those in <c>Queries</c>.</summary>
    public abstract class Query : Command { }
}
