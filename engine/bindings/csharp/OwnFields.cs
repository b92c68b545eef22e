// What the JSON of a generated type has beyond the type's description.

using System;
using System.Collections.Generic;

namespace Partylog
{
    public sealed partial class Party
    {
        public List<string> Suggested { get; private set; } = new();
        /// <summary>Those who have asked to join, oldest first.</summary>
        public List<string> Requests { get; private set; } = new();
        public List<string> RequestsWithParty { get; private set; } = new();

        partial void ReadOwnFields(Json json)
        {
            var players = Read.List(Read.Text);
            Suggested = players(json["suggested"]!);
            Requests = players(json["requests"]!);
            if (json["requests_with_party"] is { } askers) RequestsWithParty = players(askers);
            if (json["ready_check"]?["ends_at"] is { } end) ReadyCheckEndsAt = Read.Time(end);
        }
    }

    public sealed partial class TicketHolder
    {
        public Properties? Properties { get; private set; }

        partial void ReadOwnFields(Json json) =>
            Properties = json["properties"] is { } given ? Read.Properties(given) : null;
    }
}

namespace Partylog.Pushes
{
    public sealed partial class Sync
    {
        /// <summary>Null if the player is in none.</summary>
        public Party? Party { get; private set; }
        /// <summary>The player has connected, and their invites and ticket are sent next.</summary>
        public bool Reset { get; private set; }

        partial void ReadOwnFields(Json json) =>
            (Party, Reset) = (json["party"] is { } party ? Read.Party(party) : null, json["reset"] != null);
    }

    public sealed partial class InviteSync
    {
        /// <summary>Null if it has ended.</summary>
        public PendingInvite? Invite { get; private set; }

        partial void ReadOwnFields(Json json) =>
            Invite = json["invite"] is { } invite ? Read.PendingInvite(invite) : null;
    }

    public sealed partial class TicketSync
    {
        public Ticket? Ticket { get; private set; }

        partial void ReadOwnFields(Json json) => Ticket = json["ticket"] is { } ticket ? Read.Ticket(ticket) : null;
    }

    public sealed partial class Invited
    {
        public PendingInvite Invite { get; private set; } = null!;
        public string FromName { get; private set; } = "";
        /// <summary>Null if the invite does not expire.</summary>
        public TimeSpan? TimeLeft { get; private set; }

        partial void ReadOwnFields(Json json)
        {
            Invite = Read.PendingInvite(json["invite"]!);
            if (json["from_name"] is { } name) FromName = Read.Text(name);
            if (json["time_left_ms"] is { } left) TimeLeft = Read.Milliseconds(left);
        }
    }

    public sealed partial class InviteEnded
    {
        /// <summary>It has only its id and its two players.</summary>
        public PendingInvite Invite { get; private set; } = null!;

        partial void ReadOwnFields(Json json) => Invite = Read.PendingInvite(json["invite"]!);
    }

    public sealed partial class ReadyCheckEnded
    {
        public List<string> WaitingFor { get; private set; } = new();

        partial void ReadOwnFields(Json json) => WaitingFor = Read.List(Read.Text)(json["waiting_for"]!);
    }
}
