// What the JSON of a generated type has beyond the type's description.

using System;
using System.Collections.Generic;

namespace Partylog
{
    public sealed partial class Party
    {
        private List<string>? suggested, requests, requestsWithParty;

        public List<string> Suggested => suggested ??= new();
        /// <summary>Those who have asked to join, oldest first.</summary>
        public List<string> Requests => requests ??= new();
        public List<string> RequestsWithParty => requestsWithParty ??= new();

        partial void ReadOwnField(Json json)
        {
            if (json.Is("suggested")) suggested = Read.Texts(json);
            else if (json.Is("requests")) requests = Read.Texts(json);
            else if (json.Is("requests_with_party")) requestsWithParty = Read.Texts(json);
            else if (json.Is("ready_check")) ReadyCheckEndsAt = Read.Field(json, "ends_at", Read.Time);
        }
    }

    public sealed partial class MatchView
    {
        /// <summary>Only in <see cref="Engine.Matches"/>: whether it is open to backfill.</summary>
        public bool IsOpen { get; private set; }

        partial void ReadOwnField(Json json)
        {
            if (json.Is("is_open")) IsOpen = Read.Bool(json);
        }
    }

    public sealed partial class QueueStatus
    {
        /// <summary>Null before its first match.</summary>
        public TimeSpan? MedianWait { get; private set; }

        partial void ReadOwnField(Json json)
        {
            if (json.Is("median_wait_ms")) MedianWait = Read.Milliseconds(json);
        }
    }

    public sealed partial class TicketHolder
    {
        public Properties? Properties { get; private set; }

        partial void ReadOwnField(Json json)
        {
            if (json.Is("properties")) Properties = Read.Properties(json);
        }
    }
}

namespace Partylog.Pushes
{
    public sealed partial class Sync
    {
        /// <summary>Null if the player is in none.</summary>
        public Party? Party { get; private set; }
        /// <summary>The player has connected, and their invites, ticket and match are sent next.</summary>
        public bool Reset { get; private set; }

        partial void ReadOwnField(Json json)
        {
            if (json.Is("party")) Party = Read.Party(json);
            else if (json.Is("reset")) Reset = Read.Bool(json);
        }
    }

    public sealed partial class InviteSync
    {
        /// <summary>Null if it has ended.</summary>
        public PendingInvite? Invite { get; private set; }

        partial void ReadOwnField(Json json)
        {
            if (json.Is("invite")) Invite = Read.PendingInvite(json);
        }
    }

    public sealed partial class TicketSync
    {
        public Ticket? Ticket { get; private set; }

        partial void ReadOwnField(Json json)
        {
            if (json.Is("ticket")) Ticket = Read.Ticket(json);
        }
    }

    public sealed partial class MatchSync
    {
        /// <summary>Null if the player has none.</summary>
        public MatchView? Match { get; private set; }

        partial void ReadOwnField(Json json)
        {
            if (json.Is("match")) Match = Read.MatchView(json);
        }
    }

    public sealed partial class Invited
    {
        public PendingInvite Invite { get; private set; } = null!;
        public string FromName { get; private set; } = "";
        /// <summary>Null if the invite does not expire.</summary>
        public TimeSpan? TimeLeft { get; private set; }

        partial void ReadOwnField(Json json)
        {
            if (json.Is("invite")) Invite = Read.PendingInvite(json);
            else if (json.Is("from_name")) FromName = Read.Text(json);
            else if (json.Is("time_left_ms")) TimeLeft = Read.Milliseconds(json);
        }
    }

    public sealed partial class InviteEnded
    {
        /// <summary>It has only its id and its two players.</summary>
        public PendingInvite Invite { get; private set; } = null!;

        partial void ReadOwnField(Json json)
        {
            if (json.Is("invite")) Invite = Read.PendingInvite(json);
        }
    }

    public sealed partial class ReadyCheckEnded
    {
        public List<string> WaitingFor { get; private set; } = new();

        partial void ReadOwnField(Json json)
        {
            if (json.Is("waiting_for")) WaitingFor = Read.Texts(json);
        }
    }
}
