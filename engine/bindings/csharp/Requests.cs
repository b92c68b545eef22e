using System;
using System.Collections.Generic;

namespace Partylog
{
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

        internal void AddTo(Line line, Command command)
        {
            if (RequestId != null) Write.Text(line.Key("request_id"), RequestId);
            if (Party is { } party && !command.NamesParty) Write.PartyId(line.Key("party"), party);
            if (ExpectedVersion is { } version) Write.Long(line.Key("expected_version"), version);
            if (Client) Write.Bool(line.Key("client"), true);
            if (Origin != null) Write.Text(line.Key("origin"), Origin);
            if (Facts != null) Write.Object(line.Key("facts"), Facts.AddTo);
            if (At is { } at) Write.Time(line.Key("at"), at);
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
        /// <summary>For a command that queues, by player.</summary>
        public Dictionary<string, Profile> Profiles { get; set; } = new();
        /// <summary><c>QuickJoin</c>, and a client's <c>find</c>, pass over the parties that these players are in.</summary>
        public List<string> Blocked { get; set; } = new();

        internal void AddTo(Line line)
        {
            if (Veto is { } veto) Write.Bool(line.Key("veto"), veto);
            if (Friends is { } friends) Write.Bool(line.Key("friends"), friends);
            if (Attitude is { } attitude) Write.Attitude(line.Key("attitude"), attitude);
            if (Forbidden is { } forbidden) Write.Bool(line.Key("forbidden"), forbidden);
            if (Profiles.Count > 0) Write.Map<Profile>(line.Key("profiles"), Profiles, (line, profile) => Write.Object(line, profile.AddTo));
            if (Blocked.Count > 0) Write.List(line.Key("blocked"), Blocked, Write.Text);
        }
    }

    /// <summary>What the game knows of a player who queues. No player is shown it.</summary>
    public sealed class Profile
    {
        public double? Rating { get; set; }
        public Dictionary<string, string> Attributes { get; set; } = new();
        public List<string> Avoid { get; set; } = new();

        internal void AddTo(Line line)
        {
            if (Rating is { } rating) Write.Double(line.Key("rating"), rating);
            Write.Map<string>(line.Key("attributes"), Attributes, Write.Text);
            Write.List<string>(line.Key("avoid"), Avoid, Write.Text);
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

        internal void AddTo(Line line)
        {
            if (Preset != null) Write.Text(line.Key("preset"), Preset);
            if (RulesFile != null) Write.Text(line.Key("rules_file"), RulesFile);
            Write.Map<string>(line.Key("rules"), Rules, Write.Text);
            if (Retention is { } retention) Write.Duration(line.Key("retention"), retention);
            if (MaxBacklog is { } backlog) Write.Int(line.Key("max_backlog"), backlog);
            if (MaxClockLeap is { } leap) Write.Duration(line.Key("max_clock_leap"), leap);
            if (Clock is { } clock) Write.Time(line.Key("clock"), clock);
        }
    }
}
