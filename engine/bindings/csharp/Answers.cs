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
            Json = json.Text;
            Repeated = json["repeated"] != null;
            if (json["reason"] is { } reason) Reason = Read.Reason(reason);
            if (json["message"] is { } message) Message = Read.Text(message);
            if (json["retry_after_ms"] is { } wait) RetryAfter = Read.Milliseconds(wait);
            if (json["position"] is { } position) Position = Read.Position(position);
            if (json["party"] is { } party) Party = Read.Party(party);
            if (json["invite"] is { } invite) Invite = Read.InviteId(invite);
            if (json["code"] is { } code) Code = Read.Text(code);
            if (json["code_id"] is { } codeId) CodeId = Read.CodeId(codeId);
            if (json["entry"] is { } entry) Entry = Read.EntryId(entry);
            if (json["ticket"] is { } ticket) Ticket = Read.TicketId(ticket);
        }
    }

    /// <summary>A notification for one player. Its kinds are in <c>Partylog.Pushes</c>.</summary>
    public class Push
    {
        public string To { get; }
        public Position Position { get; }
        /// <summary>The push as that player's client can be sent it.</summary>
        public string Json { get; }

        internal Push(Json json) =>
            (To, Position, Json) = (Read.Text(json["to"]!), Read.Position(json["position"]!), json.Text);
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
