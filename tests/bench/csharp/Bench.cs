// Usage: Bench ORDERS LOG. Plays the orders that bindings.cpp wrote, and prints the CPU seconds of all
// threads from opening the log to closing it, and the number of pushes.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Partylog;
using Partylog.Commands;

internal readonly record struct Order(DateTimeOffset At, string Verb, string Actor, string Other, string RequestId)
{
    internal static Order Parse(string line)
    {
        string[] parts = line.Split(',');
        return new(DateTimeOffset.Parse(parts[0], CultureInfo.InvariantCulture), string.Intern(parts[1]), parts[2], parts[3], parts[4]);
    }

    internal PlayerCommand Command => Verb switch
    {
        "connect" => new Connect(),
        "disconnect" => new Disconnect(),
        "invite" => new Invite { Target = Other },
        "accept" => new Accept { From = Other },
        "decline" => new Decline { From = Other },
        "leave" => new Leave(),
        "kick" => new Kick { Target = Other },
        "promote" => new Promote { Target = Other },
        _ => throw new InvalidDataException(Verb),
    };
}

internal static class Bench
{
    private const int InFlight = 1024;

    private static void Main(string[] arguments)
    {
        var orders = File.ReadLines(arguments[0]).Select(Order.Parse).ToArray();
        // So that the compiler has done its work, as in a server that has run for a while.
        Play(orders[..Math.Min(orders.Length, 300_000)], ":memory:");
        GC.Collect();
        var before = Process.GetCurrentProcess().TotalProcessorTime;
        long pushes = Play(orders, arguments[1]);
        var used = Process.GetCurrentProcess().TotalProcessorTime - before;
        Console.WriteLine(FormattableString.Invariant($"{used.TotalSeconds} {pushes}"));
    }

    private static long Play(Order[] orders, string log)
    {
        using var engine = new Engine(log, new Options { Preset = "casual", Clock = orders[0].At });
        long pushes = 0;
        engine.OnPush += push => pushes += push.To.Length > 0 && push.Json.Length > 0 ? 1 : 0;
        var tasks = new List<Task<Result>>();
        for (int first = 0; first < orders.Length; first += InFlight)
        {
            tasks.Clear();
            foreach (var order in orders.AsSpan(first, Math.Min(InFlight, orders.Length - first)))
                tasks.Add(engine.Submit(order.Actor, order.Command, new Context { RequestId = order.RequestId, At = order.At }));
            for (engine.Pump(); !tasks[^1].IsCompleted; engine.Pump()) Thread.Sleep(1);
            if (!tasks.TrueForAll(task => task.Result.Ok)) throw new InvalidDataException("orders were refused");
        }
        return pushes;
    }
}
