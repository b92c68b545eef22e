// An evening in a lobby. Run it with: dotnet restore --source FOLDER_OF_THE_PACKAGE && dotnet run --no-restore

using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Partylog;
using Partylog.Commands;

using var engine = new Engine("parties", new Options { Preset = "lobby" });
engine.OnInvited += push => Console.WriteLine($"{push.Invite.From} invites {push.To}");
engine.OnMatched += push => Console.WriteLine($"{push.To} goes to {push.Data["address"]}");

// In Unity this loop is Update, and in Godot _Process.
for (Task evening = Play(); !evening.IsCompletedSuccessfully; Thread.Sleep(16))
{
    engine.Pump(TimeSpan.FromMilliseconds(1));
    if (evening.IsFaulted) evening.Wait();
}

async Task Play()
{
    foreach (string player in new[] { "alice", "bob", "carol" }) await engine.Submit(player, new Connect());

    var raid = new Dictionary<string, string> { ["mode"] = "raid" };
    await engine.Submit("alice", new Create { Access = PartyAccess.Open, Listed = true, Tags = raid });
    await engine.Submit("alice", new Invite { Target = "bob" });
    await engine.Submit("bob", new Accept { From = "alice" });
    await engine.Submit("carol", new Enter { Party = engine.Find(raid)[0].Id });

    Result kick = await engine.Submit("carol", new Kick { Target = "bob" });
    Console.WriteLine($"carol's kick: {kick.Reason}. {kick.Message}");
    Console.WriteLine($"same party: {engine.SameParty("bob", "carol")}");

    // A line from a game client, which cannot act as anyone else.
    await engine.SubmitClient("alice", "{\"do\":\"queue\"}");
    await engine.Submit(new Match
    {
        Entries = { engine.Entries()[0].Id },
        MatchId = "m1",
        Data = { ["address"] = "game.example:7777" },
    });
    await engine.Submit("alice", new Disband());
    string question = "{\"read\":\"why\",\"player\":\"carol\",\"limit\":1}";
    Console.WriteLine(await Task.Run(() => Engine.ReadLog("parties", question)));
}
