// Under Mono, which Unity uses: a domain is unloaded while its engine is open.

using System;
using Partylog;
using Partylog.Commands;

internal static class Reload
{
    private static Engine engine;

    private static void Main()
    {
        for (int round = 0; round < 3; ++round)
        {
            var domain = AppDomain.CreateDomain("scripts");
            domain.DoCallBack(Play);
            AppDomain.Unload(domain);
        }
    }

    private static void Play()
    {
        engine = new Engine("reloaded", new Options { Preset = "lobby" });
        string player = "p" + engine.Stats().Parties;
        engine.Submit(player, new Connect());
        var created = engine.Submit(player, new Create());
        while (!created.IsCompleted) engine.Pump();
        Console.WriteLine($"party {(long)created.Result.Party.Id}: {engine.SameParty(player, player)}");
    }
}
