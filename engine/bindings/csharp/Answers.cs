using System;

namespace Partylog
{
    /// <summary>What came of a command. A refusal is a result too.</summary>
    public sealed class Result
    {
        public bool Ok => Reason == null;
        public Reason? Reason { get; }
        /// <summary>For a refusal: a sentence that can be shown to the player, or what was invalid.</summary>
        public string Message { get; } = "";
        public TimeSpan? RetryAfter { get; }
        /// <summary>This was a retry, and the rest is the result of the first attempt.</summary>
        public bool Repeated { get; }
        /// <summary>Null if nothing was written.</summary>
        public Position? Position { get; }
        /// <summary>The actor's party afterwards.</summary>
        public Party? Party { get; }
        public InviteId? Invite { get; }
        /// <summary>A new join code, which is never shown again.</summary>
        public string? Code { get; }
        public CodeId? CodeId { get; }
        public EntryId? Entry { get; }
        public TicketId? Ticket { get; }
        /// <summary>The whole answer. It has the events, so it is not for a client.</summary>
        public string Json { get; }

        internal Result(Json json)
        {
            var start = json.Place;
            for (json.Open(); json.NextField();)
            {
                if (json.Is("position")) Position = Read.Position(json);
                else if (json.Is("party")) Party = Read.Party(json);
                else if (json.Is("reason")) Reason = Read.Reason(json);
                else if (json.Is("message")) Message = Read.Text(json);
                else if (json.Is("retry_after_ms")) RetryAfter = Read.Milliseconds(json);
                else if (json.Is("repeated")) Repeated = Read.Bool(json);
                else if (json.Is("invite")) Invite = Read.InviteId(json);
                else if (json.Is("code")) Code = Read.Text(json);
                else if (json.Is("code_id")) CodeId = Read.CodeId(json);
                else if (json.Is("entry")) Entry = Read.EntryId(json);
                else if (json.Is("ticket")) Ticket = Read.TicketId(json);
            }
            Json = json.TextSince(start);
        }
    }

    public partial class Push
    {
        /// <summary>The push as that player's client can be sent it.</summary>
        public string Json { get; internal set; } = "";
    }

    /// <summary>The statuses of <c>partylog.h</c>.</summary>
    public enum Failure
    {
        /// <summary>Too many commands are unanswered. This one was not run.</summary>
        Busy = 1,
        /// <summary>An option or a request cannot be understood. Nothing was changed.</summary>
        Input = -1,
        Usage = -2,
        /// <summary>The log cannot be used. Open it again, and retry unanswered commands by their ids.</summary>
        Store = -3,
        Other = -4,
    }

    public sealed class PartylogException : Exception
    {
        public Failure Failure { get; }

        internal PartylogException(Failure failure, string message) : base(message) => Failure = failure;
    }
}
