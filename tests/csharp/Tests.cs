// The C# package, as a game uses it. System.Text.Json is the second opinion on all JSON.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Threading;
using System.Threading.Tasks;
using Partylog;
using Partylog.Commands;
using Queue = Partylog.Commands.Queue;

internal static class Tests
{
    private static int Main()
    {
        // It writes 1,5 and has a minus sign of its own.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        (culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NegativeSign) = (",", "\u2212");
        CultureInfo.CurrentCulture = culture;
        var tests = typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static);
        int failed = 0;
        foreach (var test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"{test.Name}: {failure.InnerException}");
                ++failed;
            }
        }
        Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
        return failed;
    }

    private static void Equal<T>(T found, T expected, [CallerLineNumber] int line = 0)
    {
        if (!Equals(found, expected)) throw new InvalidOperationException($"line {line}: {found}, not {expected}");
    }

    private static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"no {typeof(T)}");
    }

    private static Options Lobby() => new() { Preset = "lobby", Rules = { ["require_connection"] = "false" } };

    private static T Await<T>(this Engine engine, Task<T> task)
    {
        for (var limit = DateTime.UtcNow.AddMinutes(1); !task.IsCompleted; Thread.Yield())
        {
            Equal(DateTime.UtcNow < limit, true);
            engine.Pump();
        }
        return task.GetAwaiter().GetResult();
    }

    private static Result Do(this Engine engine, string actor, PlayerCommand command, Context? context = null)
    {
        var result = engine.Await(engine.Submit(actor, command, context));
        Equal(result.Message, "");
        SameAs(result, result.Json, "at", "events");
        return result;
    }

    private static void SameAs(object typed, string json, params string[] untyped) =>
        SameAs(typed, JsonDocument.Parse(json).RootElement, untyped);

    /// <summary>Every field of the JSON must be in a property, with the same value.</summary>
    private static void SameAs(object? typed, JsonElement json, params string[] untyped)
    {
        switch (typed)
        {
            case null or "" when json.ValueKind == JsonValueKind.Null: break;
            case string text: Equal(text, json.ValueKind == JsonValueKind.String ? json.GetString() : json.GetRawText()); break;
            case bool truth: Equal(truth, json.GetBoolean()); break;
            case DateTimeOffset time: Equal(time, json.GetDateTimeOffset()); break;
            case TimeSpan span: Equal(span.TotalMilliseconds, json.GetDouble()); break;
            case Enum word when json.ValueKind == JsonValueKind.String:
                Equal(JsonNamingPolicy.SnakeCaseLower.ConvertName(word.ToString()), json.GetString());
                break;
            case IConvertible number: Equal(number.ToDouble(null), json.GetDouble()); break;
            case IDictionary map:
                Equal(map.Count, json.EnumerateObject().Count());
                foreach (var field in json.EnumerateObject()) SameAs(map[field.Name], field.Value);
                break;
            case IList list:
                Equal(list.Count, json.GetArrayLength());
                for (int at = 0; at < list.Count; ++at) SameAs(list[at], json[at]);
                break;
            default:
                var properties = typed!.GetType().GetProperties().ToDictionary(each => JsonNamingPolicy.SnakeCaseLower.ConvertName(each.Name));
                foreach (var field in json.EnumerateObject().Where(field => !untyped.Contains(field.Name)))
                {
                    var (name, value) = field.Name == "ready_check"
                        ? ("ready_check_ends_at", field.Value.GetProperty("ends_at"))
                        : (field.Name.Replace("_ms", ""), field.Value);
                    SameAs(properties[name].GetValue(typed), value);
                }
                break;
        }
    }

    public static void EveryPushHasAllItsFields()
    {
        using var engine = new Engine(":memory:", new Options { Preset = "lobby", Rules = { ["who_invites"] = "leader", ["ticket_ttl"] = "never" } });
        var kinds = new HashSet<Type>();
        engine.OnPush += push =>
        {
            kinds.Add(push.GetType());
            SameAs(push, push.Json, "type");
        };
        var data = new Dictionary<string, string> { ["__type"] = "\"\\/\n\u0001\uffff é😀", ["a b"] = " " };
        var properties = new Properties { NumericProperties = { ["skill"] = -1.5e-7 }, Attributes = "{\"__type\":[1,{},[],null]}" };
        foreach (string player in new[] { "ann", "bob", "cy" }) engine.Do(player, new Connect { Name = player + "é" });
        var party = engine.Do("ann", new Create { Access = PartyAccess.Request, Listed = true, Data = data, Tags = { ["m"] = "raid" } }).Party!;
        Equal(party.Data["__type"], data["__type"]);
        Equal(engine.Find(party.Tags, seats: 3, player: "bob").Single().Id, party.Id);
        Equal(engine.Find(order: PartyOrder.Fullest, friends: new[] { party.Leader }).Single().Seats, 3);
        Equal(engine.Find(blocked: new[] { party.Leader }).Count, 0);
        Equal(engine.Find(ranges: new Dictionary<string, TagRange> { ["level"] = new() { Min = 1 } }).Count, 0);
        Equal(engine.SuspensionOf("bob"), null);
        var invite = engine.Do("ann", new Invite { Target = "bob", WithParty = true }).Invite;
        Equal((engine.InvitesTo("bob").Single().Id, engine.InvitesFrom("bob").Count), (invite!.Value, 0));
        engine.Do("bob", new Accept { Invite = invite }, new Context { RequestId = "r", Client = true, Origin = "test" });
        engine.Do("bob", new Suggest { Target = "cy" });
        engine.Do("bob", new SetMemberData { Data = data });
        engine.Do("cy", new AskToJoin { Party = party.Id, WithParty = true });
        engine.Do("ann", new Ban { Target = "cy" });
        Equal(engine.Do("ann", new CreateCode()).Code!.Length, 8);
        engine.Do("ann", new StartReadyCheck { Ttl = TimeSpan.FromMinutes(1) });
        engine.Do("bob", new SetReady { Properties = properties });
        engine.Do("ann", new Queue { Settings = new Settings { MinCount = 2, Region = "eu" }, Ttl = TimeSpan.FromDays(1) });
        var queued = engine.Entries().Single().Tickets[1].Properties!;
        Equal((queued.Attributes, queued.NumericProperties["skill"]), (properties.Attributes, -1.5e-7));
        engine.Do("ann", new CancelQueue());
        var entry = engine.Do("ann", new Queue()).Entry!.Value;
        Equal(engine.Await(engine.Submit(new Match { Entries = { entry }, MatchId = "m", Data = { ["at"] = "x" } })).Ok, true);
        engine.Do("bob", new AcceptMatch { Token = engine.TicketOf("bob")!.Token });
        engine.Do("bob", new Disconnect());
        engine.Do("ann", new Kick { Target = "bob" });
        Equal(engine.PartyOf("bob"), null);
        PlayADuel(engine, "ann", "cy");
        Equal(string.Join(' ', typeof(Push).Assembly.GetTypes().Where(type => type.BaseType == typeof(Push)).Except(kinds)), "");
    }

    private static void PlayADuel(Engine engine, string leader, string solo)
    {
        var rules = new SetRules { Rules = { ["queues.duel.team_size"] = "1", ["queues.duel.same"] = "build", ["queues.duel.accept_within"] = "5m" } };
        Equal(engine.Await(engine.Submit(rules)).Message, "");
        var duel = new Settings { Queue = "duel" };
        Equal(engine.Await(engine.Submit(leader, new Queue { Settings = duel })).Reason, Reason.NoProfile);
        var profile = new Profile { Rating = 1500.5, Attributes = { ["build"] = "1" }, Avoid = { "mal" } };
        var known = new Context { Facts = new Facts { Profiles = { [leader] = profile, [solo] = profile } } };
        engine.Do(leader, new Queue { Settings = duel }, known);
        Equal((engine.Queues().Single().Waiting, engine.Queues().Single().MedianWait), (1, null));
        var offered = new TaskCompletionSource<MatchView>();
        engine.OnMatchSync += push => _ = push.Match != null && offered.TrySetResult(push.Match);
        engine.Do(solo, new QueueSolo { Settings = duel }, known);
        string match = engine.Await(offered.Task).Id;
        foreach (string player in new[] { leader, solo }) engine.Do(player, new ConfirmMatch());
        Equal((engine.MatchOf(solo)!.State, engine.PartyOf(leader)!.State), (MatchState.Playing, PartyState.Playing));
        Equal(string.Join(' ', engine.Matches().Single().Teams.Select(team => team.Single()).Order()), $"{leader} {solo}");
        Equal(engine.Await(engine.Submit(new EndMatch { Match = match, Data = { ["winner"] = solo } })).Ok, true);
        Equal((engine.MatchOf(solo), engine.Queues().Single().MedianWait.HasValue), (null, true));
    }

    public static void WhatAPlayerWritesComesBackAsItIs()
    {
        using var engine = new Engine(":memory:", Lobby());
        engine.OnPush += push => SameAs(push, push.Json, "type");
        var data = new Dictionary<string, string> { ["$ref"] = "2026-03-01T21:00:00+09:00", ["at"] = "/Date(0)/", ["line"] = "a\u2028\u0085\r\n" };
        Equal(engine.Do("ann", new Create { Data = data }).Party!.Data.Except(data).Count(), 0);
        foreach (string attributes in new[] { "[18446744073709551615,-0.0,1e308,5e-324]", "{\r\n  \"a\": [ 1 , 2 ]\n}", "7", "[\"\\u0000\"]", $"[\"{new string('é', 1500)}\",1]" })
        {
            var properties = new Properties { Attributes = attributes, NumericProperties = { ["most"] = 1e19, ["whole"] = 3 } };
            engine.Do("ann", new SetReady { Properties = properties });
            engine.Do("ann", new Queue());
            var queued = engine.Entries().Single().Tickets[0].Properties!;
            Equal(JsonDocument.Parse(queued.Attributes!).RootElement.ValueKind, JsonDocument.Parse(attributes).RootElement.ValueKind);
            Equal(queued.NumericProperties.Except(properties.NumericProperties).Count(), 0);
            engine.Do("ann", new CancelQueue());
        }
    }

    public static void TextThatLooksLikeJsonIsOnlyText()
    {
        using var engine = new Engine(":memory:", Lobby());
        engine.OnPush += push => SameAs(push, push.Json, "type");
        foreach (string text in new[] { "\\", "\\\"", "\"},{\"tag\":1", "]}", "null", "to", "[{,", new string('x', 60) + "\\\\" })
        {
            var party = engine.Do(text, new Create { Data = { [text[..Math.Min(text.Length, 20)]] = text } }).Party!;
            Equal((party.Leader, party.Data.Single().Value, engine.PartyOf(text)!.Id), (text, text, party.Id));
        }
    }

    public static void ACommandsOwnPartyStandsInForThatOfItsContext()
    {
        using var engine = new Engine(":memory:", Lobby());
        var party = engine.Do("ann", new Create { Access = PartyAccess.Open }).Party!.Id;
        Equal(engine.Do("bob", new Enter { Party = party }, new Context { Party = party + 1 }).Party!.Id, party);
        Equal(engine.Do("cy", new Enter(), new Context { Party = party }).Party!.Id, party);
        Equal(engine.Await(engine.Submit("cy", new Leave(), new Context { Party = party + 1 })).Reason, Reason.PartyNotFound);
    }

    public static void AContinuationMayPumpAndSubmit()
    {
        using var engine = new Engine(":memory:", Lobby());
        var first = engine.Submit("ann", new Create());
        var nested = first.ContinueWith(_ => engine.Do("cy", new Create()), TaskContinuationOptions.ExecuteSynchronously);
        var second = engine.Submit("bob", new Create());
        Equal(engine.Await(nested).Party!.Leader, "cy");
        Equal((first.Result.Party!.Leader, second.Result.Party!.Leader), ("ann", "bob"));
    }

    public static void TheEngineKnowsEveryFieldOfEveryCommand()
    {
        using var engine = new Engine(":memory:", Lobby());
        var types = typeof(Command).Assembly.GetTypes().Where(type => type.IsSealed && type.IsSubclassOf(typeof(Command))).ToList();
        Equal(types.Count > 40, true);
        foreach (var type in types)
        {
            object command = Activator.CreateInstance(type)!;
            foreach (var property in type.GetProperties())
            {
                var held = Nullable.GetUnderlyingType(property.PropertyType) ?? property.PropertyType;
                property.SetValue(command, held == typeof(string) ? "bob" : held.IsEnum ? Enum.ToObject(held, 1) : Activator.CreateInstance(held));
            }
            var result = engine.Await(command is HostCommand host ? engine.Submit(host) : engine.Submit("ann", (PlayerCommand)command));
            if (System.Text.RegularExpressions.Regex.IsMatch(result.Message, "unknown|JSON|expected a|is missing")) Equal($"{type}: {result.Message}", "");
        }
    }

    public static void TasksAndEventsComeInOrderAndOnlyInPump()
    {
        using var engine = new Engine(":memory:", Lobby());
        var heard = new List<string>();
        engine.OnInvited += push =>
        {
            heard.Add(push.To);
            if (push.To == "bob") throw new InvalidDataException();
            engine.Pump();
        };
        var last = engine.Do("ann", new Connect()).Position + 3;
        var tasks = new List<string> { "bob", "cy", "di" }.ConvertAll(target => engine.Submit("ann", new Invite { Target = target }));
        Equal(SpinWait.SpinUntil(() => engine.Stats().Durable == last, TimeSpan.FromMinutes(1)), true);
        Equal((heard.Count, tasks.Any(task => task.IsCompleted)), (0, false));
        Throws<InvalidDataException>(() => engine.Await(tasks[2]));
        engine.Await(tasks[2]);
        Equal((string.Join(' ', heard), tasks.All(task => task.IsCompletedSuccessfully)), ("bob cy di", true));
    }

    public static void EveryHandlerHearsEveryPushInOrder()
    {
        using var engine = new Engine(":memory:", Lobby());
        var heard = new List<string>();
        engine.OnPush += push =>
        {
            if (push is Partylog.Pushes.Invited { To: "bob" }) throw new InvalidDataException();
            engine.Pump();
        };
        engine.OnInvited += push => heard.Add(push.To);
        var tasks = new List<string> { "bob", "cy", "di" }.ConvertAll(target => engine.Submit("ann", new Invite { Target = target }));
        Throws<InvalidDataException>(() => engine.Await(tasks[2]));
        engine.Await(tasks[2]);
        Equal(string.Join(' ', heard), "bob cy di");
    }

    public static void DisposeDeliversAllWhateverHandlersAndOtherThreadsDo()
    {
        for (int round = 0; round < 10; ++round)
        {
            var engine = new Engine("disposed", Lobby());
            var querying = new Thread(() => Throws<ObjectDisposedException>(() => { while (true) engine.SameParty("ann", "bob"); }));
            querying.Start();
            engine.OnSync += push => throw new InvalidDataException(engine.PartyOf(push.To)!.Leader);
            var tasks = new[] { engine.Submit($"ann{round}", new Create()), engine.Submit($"bob{round}", new Create()) };
            var thrown = Throws<AggregateException>(engine.Dispose).InnerExceptions;
            Equal(string.Join(' ', thrown.Select(each => each.Message)), $"ann{round} bob{round}");
            Equal(tasks.All(task => task.IsCompletedSuccessfully), true);
            new Engine("disposed").Dispose();
            querying.Join();
        }
    }

    public static void HalfASurrogatePairIsNobodysId()
    {
        using var engine = new Engine(":memory:", Lobby());
        engine.Do("z\ufffd", new Create { Access = PartyAccess.Open });
        engine.Do("bob", new Enter { Player = "z\ufffd" });
        Equal(engine.Await(engine.Submit("z\ud800", new Disband())).Reason, Reason.Invalid);
        Equal((engine.SameParty("z\ud800", "bob"), engine.SameParty("z\ufffd", "bob")), (false, true));
        foreach (string path in new[] { "a\0b", "a\ud800" })
            Equal(Throws<PartylogException>(() => new Engine(path).Dispose()).Failure, Failure.Input);
    }

    public static void RefusalsFactsAndTimers()
    {
        var options = Lobby();
        var start = new DateTimeOffset(2026, 3, 1, 21, 0, 0, TimeSpan.FromHours(9));
        options.Clock = start;
        using var engine = new Engine(":memory:", options);
        var blocked = new Context { Facts = new Facts { Veto = true } };
        Equal(engine.Await(engine.Submit("ann", new Invite { Target = "bob" }, blocked)).Reason, Reason.Vetoed);
        Equal(engine.Await(engine.Submit("ann", new Invite())).Reason, Reason.Invalid);
        Equal(engine.Await(engine.Submit("ann\0x", new Create())).Reason, Reason.Invalid);
        engine.Do("ann", new Invite { Target = "bob" });
        InviteEnd? cause = null;
        engine.OnInviteEnded += push => cause = push.Cause;
        engine.Await(engine.Submit(new Tick(), new Context { At = start.AddMinutes(2) }));
        Equal((cause, engine.Stats().TimersFired), (InviteEnd.Expired, 1L));
        Equal(Throws<PartylogException>(() => engine.PartyOf("")).Failure, Failure.Input);
    }

    public static void AClientSpeaksOnlyForItself()
    {
        using var engine = new Engine(":memory:", Lobby());
        foreach (string line in new[] { "{\"do\":\"create\",\"actor\":\"ann\"}", "{\"do\":\"create\"}\0", "\ud800", "" })
            Equal(engine.Await(engine.SubmitClient("eve", line)).Contains("\"invalid\""), true);
        foreach (string attributes in new[] { "1},\"actor\":\"ann\",\"x\":{\"y\":1", "\"a", "[1,]", "{1:2}", "", "[1", "1 2", "'a'", "1/**/", "[,1]", "{\"a\":1,\n}", new string('[', 99999) })
            Throws<FormatException>(() => engine.Submit("eve", new SetReady { Properties = new Properties { Attributes = attributes } }));
        engine.Await(engine.SubmitClient("eve", "{\"do\":\"create\"}"));
        Equal((engine.PartyOf("eve")?.Leader, engine.PartyOf("ann")), ("eve", null));
    }

    public static void SamePartyAllocatesNothing()
    {
        using var engine = new Engine(":memory:", Lobby());
        engine.Do("zoë", new Create { Access = PartyAccess.Open });
        engine.Do("😀", new Enter { Player = "zoë" });
        Equal(engine.SameParty("zoë", "😀\0") || engine.SameParty("", new string('a', 999)) || engine.SameParty("zoë", "x"), false);
        long before = GC.GetAllocatedBytesForCurrentThread();
        int same = 0;
        for (int call = 0; call < 10_000; ++call) same += engine.SameParty("zoë", "😀") ? 1 : 0;
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        Equal(same, 10_000);
    }

    public static void AFullBacklogFailsOnlyItsOwnTask()
    {
        var options = Lobby();
        options.MaxBacklog = 1;
        using var engine = new Engine(":memory:", options);
        var (first, second) = (engine.Submit("ann", new Create()), engine.Submit("bob", new Create()));
        Equal(Throws<PartylogException>(() => engine.Await(second)).Failure, Failure.Busy);
        Equal(engine.Await(first).Ok, true);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void OpenAndForget(string directory) => _ = new Engine(directory, Lobby()).Submit("ann", new Create());

    public static void AnEngineThatIsNeverDisposedFreesItsLog()
    {
        OpenAndForget("журнал");
        GC.Collect();
        GC.WaitForPendingFinalizers();
        var engine = new Engine("журнал");
        Equal(engine.PartyOf("ann")?.Leader, "ann");
        Equal(Throws<PartylogException>(() => new Engine("журнал").Dispose()).Message.Contains("журнал: it is locked"), true);
        var last = engine.Submit("bob", new Create());
        engine.Dispose();
        engine.Dispose();
        Equal(last.IsCompletedSuccessfully, true);
        Throws<ObjectDisposedException>(() => engine.SameParty("ann", "bob"));
    }

    public static void ErasureAndHistory()
    {
        using var engine = new Engine("erased", Lobby());
        engine.Do("bartholomew", new Create());
        bool IsKnown() => Engine.ReadLog("erased", "{\"read\":\"history\"}").Contains("bartholomew");
        Equal(IsKnown(), true);
        Equal(engine.Await(engine.Erase(new List<string> { "bartholomew" }, "ticket 7")).Contains("finished_at"), true);
        Equal(IsKnown(), false);
    }

    public static void AFailedLogFailsItsTasks()
    {
        var engine = new Engine("doomed", Lobby());
        Directory.Delete("doomed", recursive: true);
        var task = engine.Submit("ann", new Create());
        Equal(Throws<PartylogException>(() => engine.Await(task)).Failure, Failure.Store);
        Equal(task.IsFaulted, true);
        engine.Dispose();
    }
}
