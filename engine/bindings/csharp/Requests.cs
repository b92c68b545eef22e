using System;
using System.Collections.Generic;

namespace Partylog
{
    /// <summary>Any of those in <c>Partylog.Commands</c>.</summary>
    public abstract class Command
    {
        internal abstract string Word { get; }
        internal abstract void AddTo(Fields fields);
    }

    public abstract class PlayerCommand : Command { }

    /// <summary>A command of the game's server or of an operator, which has no actor.</summary>
    public abstract class HostCommand : Command { }

    /// <summary>What any command can come with.</summary>
    public sealed class Context
    {
        /// <summary>Makes the command safe to retry.</summary>
        public string? RequestId { get; set; }
        /// <summary>Refuse the command unless the actor is in this party.</summary>
        public PartyId? Party { get; set; }
        public long? ExpectedVersion { get; set; }
        /// <summary>The command came from a game client, so the rate limit applies.</summary>
        public bool Client { get; set; }
        /// <summary>For the record: which service or operator sent it.</summary>
        public string? Origin { get; set; }
        public Facts? Facts { get; set; }
        /// <summary>For tests, under <see cref="Options.Clock"/>: moves the time there first.</summary>
        public DateTimeOffset? At { get; set; }

        internal void AddTo(Fields fields)
        {
            if (RequestId != null) fields["request_id"] = Write.Text(RequestId);
            if (Party is { } party) fields.TryAdd("party", Write.PartyId(party));
            if (ExpectedVersion is { } version) fields["expected_version"] = Write.Long(version);
            if (Client) fields["client"] = Write.Bool(true);
            if (Origin != null) fields["origin"] = Write.Text(Origin);
            if (Facts != null) fields["facts"] = Write.Object(Facts.AddTo);
            if (At is { } at) fields["at"] = Write.Time(at);
        }
    }

    /// <summary>What only the game knows about the players of a command.</summary>
    public sealed class Facts
    {
        /// <summary>One has blocked the other.</summary>
        public bool? Veto { get; set; }
        public bool? Friends { get; set; }
        public Attitude? Attitude { get; set; }
        /// <summary>The client may not send this command.</summary>
        public bool? Forbidden { get; set; }

        internal void AddTo(Fields fields)
        {
            if (Veto is { } veto) fields["veto"] = Write.Bool(veto);
            if (Friends is { } friends) fields["friends"] = Write.Bool(friends);
            if (Attitude is { } attitude) fields["attitude"] = Write.Attitude(attitude);
            if (Forbidden is { } forbidden) fields["forbidden"] = Write.Bool(forbidden);
        }
    }

    public sealed class Options
    {
        /// <summary>
        /// Without any rules, a new log gets <c>lobby</c> and an existing one keeps its own.
        /// Opening fails if the rules given differ from an existing log's.
        /// </summary>
        public string? Preset { get; set; }
        /// <summary>In place of <see cref="Preset"/>.</summary>
        public string? RulesFile { get; set; }
        /// <summary>Changes to those rules, such as <c>["max_size"] = "6"</c>.</summary>
        public Dictionary<string, string> Rules { get; set; } = new();
        /// <summary>Commits are dropped in the background once they are this old.</summary>
        public TimeSpan? Retention { get; set; }
        /// <summary>How many commands may be unanswered.</summary>
        public int? MaxBacklog { get; set; }
        /// <summary>Refuse to open if the clock is further than this past the last commit. By default 365 days.</summary>
        public TimeSpan? MaxClockLeap { get; set; }
        /// <summary>For tests: time starts there, and only <see cref="Context.At"/> moves it.</summary>
        public DateTimeOffset? Clock { get; set; }

        internal void AddTo(Fields fields)
        {
            if (Preset != null) fields["preset"] = Write.Text(Preset);
            if (RulesFile != null) fields["rules_file"] = Write.Text(RulesFile);
            fields["rules"] = Write.Map<string>(Write.Text)(Rules);
            if (Retention is { } retention) fields["retention"] = Write.Duration(retention);
            if (MaxBacklog is { } backlog) fields["max_backlog"] = Write.Int(backlog);
            if (MaxClockLeap is { } leap) fields["max_clock_leap"] = Write.Duration(leap);
            if (Clock is { } clock) fields["clock"] = Write.Time(clock);
        }
    }
}
