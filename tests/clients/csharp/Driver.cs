// It never calls Poll: the client finds the game's thread by its SynchronizationContext.

using System.Collections.Concurrent;
using System.Diagnostics;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;
using Partylog.Client;

var game = new GameThread();
SynchronizationContext.SetSynchronizationContext(game);
var snakeCase = new JsonSerializerOptions
{
    PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
    Converters = { new JsonStringEnumConverter(JsonNamingPolicy.SnakeCaseLower) },
};
Client client = null!;
string token = "";
List<string> heard = new(), offline = new();

new Thread(() =>
{
    using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
    while (input.ReadLine() is { } line) game.Post(text => Serve(JsonNode.Parse((string)text!)!), line);
    Environment.Exit(0);
}).Start();
game.Run();

async void Serve(JsonNode request)
{
    object? reply = (string?)request["op"] switch
    {
        "measure" => Measure(request),
        "token" => token = (string)request["token"]!,
        "start" => Start(request),
        "run" => await client.Run(CommandIn(request["line"]!)),
        "stall" => await Stall(client.Run(CommandIn(request["line"]!)), (int)request["ms"]!),
        "find" => await client.Ask(request["line"].Deserialize<Partylog.Client.Queries.Find>(snakeCase)!),
        "say" => await client.Say((string)request["text"]!),
        "code" => await client.JoinCode(),
        _ => new Dictionary<string, object?>
        {
            ["isOnline"] = client.IsOnline, ["party"] = client.Party, ["invites"] = client.Invites, ["ticket"] = client.Ticket,
            ["match"] = client.Match, ["keptCode"] = client.KeptCode, ["heard"] = heard, ["offline"] = offline,
        },
    };
    game.RequireCurrent();
    Console.WriteLine(JsonSerializer.Serialize(new { id = (int)request["id"]!, reply }, snakeCase));
}

static Task<Answer> Stall(Task<Answer> answer, int milliseconds)
{
    Thread.Sleep(milliseconds);
    return answer;
}

PlayerCommand CommandIn(JsonNode line)
{
    string name = ((string)line["do"]!).Replace("_", "");
    var type = typeof(Client).Assembly.GetType("Partylog.Client.Commands." + name, throwOnError: true, ignoreCase: true)!;
    return (PlayerCommand)line.Deserialize(type, snakeCase)!;
}

bool Start(JsonNode options)
{
    client?.Close();
    client = new Client(new Options
    {
        Url = (string)options["url"]!,
        Token = () => Task.FromResult(token),
        Timeout = TimeSpan.FromMilliseconds((long)options["timeoutMs"]!),
        Heartbeat = TimeSpan.FromMilliseconds((long)options["heartbeatMs"]!),
        KeptCode = (string)options["keptCode"]!,
    });
    (heard, offline) = (new(), new());
    client.OnChange += game.RequireCurrent;
    client.OnMessage += message => heard.Add(message.Text);
    client.OnOffline += offline.Add;
    return true;
}

static object Measure(JsonNode request)
{
    ISocketListener listener = null!;
    using var fed = new Client(new Options
    {
        Url = "http://fake",
        Token = () => Task.FromResult("x"),
        SynchronizationContext = null,
        OpenSocket = (_, own) =>
        {
            listener = own;
            return new FakeSocket();
        },
    });
    int changes = 0;
    fed.OnChange += () => ++changes;
    fed.Poll();
    void Feed(byte[][] messages)
    {
        foreach (byte[] message in messages) listener.Received(message);
        fed.Poll();
    }
    byte[][] MessagesIn(string name) => request[name]!.AsArray().Select(text => Encoding.UTF8.GetBytes((string)text!)).ToArray();
    Feed(MessagesIn("first"));
    var (pair, rounds) = (MessagesIn("pair"), (int)request["rounds"]!);
    var (clock, used) = (Stopwatch.StartNew(), GC.GetAllocatedBytesForCurrentThread());
    for (int round = 0; round < rounds; ++round) Feed(pair);
    return new { seconds = clock.Elapsed.TotalSeconds, bytes = GC.GetAllocatedBytesForCurrentThread() - used, changes };
}

sealed class FakeSocket : ISocket
{
    public void Send(string text) { }
    public void Dispose() { }
}

sealed class GameThread : SynchronizationContext
{
    private readonly BlockingCollection<(SendOrPostCallback Call, object? State)> posted = new();
    private readonly Thread thread = Thread.CurrentThread;

    public override void Post(SendOrPostCallback call, object? state) => posted.Add((call, state));

    public void Run()
    {
        foreach (var (call, state) in posted.GetConsumingEnumerable()) call(state);
    }

    public void RequireCurrent()
    {
        if (Thread.CurrentThread != thread) Environment.FailFast("It has left the game's thread.");
    }
}
