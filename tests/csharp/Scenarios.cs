// The C# client, used as a game would use it. client.test.js runs each scenario by name.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using Switchback;

static class Scenarios
{
    const double Frame = 0.01;
    static readonly List<Client> clients = new List<Client>();
    static string[] arguments;

    static int Main(string[] args)
    {
        var comma = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        comma.NumberFormat.NumberDecimalSeparator = ",";
        comma.NumberFormat.NumberGroupSeparator = ".";
        CultureInfo.CurrentCulture = comma;
        arguments = args;
        var scenario = (Task)typeof(Scenarios).GetMethod(args[0], BindingFlags.Static | BindingFlags.NonPublic).Invoke(null, null);
        while (!scenario.IsCompleted)
        {
            foreach (Client client in clients.ToArray()) client.Update(Frame);
            nextFrame.ToList().ForEach(waiter => { nextFrame.Remove(waiter); waiter.SetResult(true); });
            Thread.Sleep(1);
        }
        clients.ForEach(client => client.Dispose());
        if (scenario.IsFaulted) Console.Error.WriteLine(scenario.Exception.GetBaseException());
        return scenario.IsFaulted ? 1 : 0;
    }

    static readonly List<TaskCompletionSource<bool>> nextFrame = new List<TaskCompletionSource<bool>>();

    static async Task Until(Func<bool> condition)
    {
        while (!condition())
        {
            nextFrame.Add(new TaskCompletionSource<bool>());
            await nextFrame.Last().Task;
        }
    }

    static void Check(bool holds, object what)
    {
        if (!holds) throw new Exception($"wrong: {what}");
    }

    static async Task<SwitchbackException> Refused(string reason, Task call)
    {
        try
        {
            await call;
        }
        catch (SwitchbackException error)
        {
            Check(error.Reason == reason, error);
            return error;
        }
        throw new Exception($"not refused with {reason}");
    }

    static Client Start(string url, ConnectOptions options = null)
    {
        // Frames here are far shorter than they claim to be.
        options = options ?? new ConnectOptions();
        if (options.Timeout == 20) options.Timeout = 2000;
        clients.Add(url == "local" ? Client.OpenLocal(new LocalOptions { Paused = true }) : Client.Connect(url, options));
        return clients.Last();
    }

    static async Task<Client> Open(string url, ConnectOptions options = null)
    {
        Client client = Start(url, options);
        await client.WhenOnline();
        return client;
    }

    // Curves, grades, and reversals at a turnout and at buffers, far from the origin.
    static async Task BuildRailway(Client client)
    {
        await client.LayTrackAsync(new LayTrackParams
        {
            Id = "main",
            From = new PoseInput { X = 5000.5, Y = -70000, Heading = 33 },
            Pieces = new[]
            {
                new PieceInput { Length = 150 }, new PieceInput { Radius = 60, Angle = 100, Grade = 3 },
                new PieceInput { Radius = 90, Angle = -140, Grade = -2 }, new PieceInput { Length = 150 },
            },
        });
        await client.LayTrackAsync(new LayTrackParams
        {
            Id = "spur",
            From = new PlaceInput { Track = "main", At = 500, Direction = Direction.Backward },
            Pieces = new[] { new PieceInput { Radius = 120, Angle = -70 } },
            SpeedLimit = 8,
        });
        await client.AddStopAsync(new AddStopParams { Id = "home", Track = "main", At = 60 });
        await client.AddStopAsync(new AddStopParams { Id = "yard", Track = "spur", At = 100 });
        var cars = new[] { new CarInput { Length = 18 }, new CarInput { Length = 24.5, BogieSpacing = 19, Count = 2 } };
        await client.AddTrainAsync(new AddTrainParams { Id = "train", Cars = cars, Stop = "home", Acceleration = 2, Braking = 2 });
        await client.SetScheduleAsync(new SetScheduleParams { Train = "train", Orders = new[] { new Order { Stop = "yard", Dwell = 1 }, new Order { Stop = "home" } } });
    }

    static Task Step(Client client, long ticks) => client.StepAsync(new StepParams { Ticks = ticks });

    static double Apart(Point point, double[] bogie) => point.DistanceTo(new Point { X = bogie[0], Y = bogie[1], Z = bogie[2] });

    static async Task Calls()
    {
        int thread = Thread.CurrentThread.ManagedThreadId;
        Client client = await Open(arguments[1]);
        var seen = new List<string>();
        client.Changed += changes => seen.AddRange(changes.Things.Where(thing => thing.Removed).Select(thing => thing.Id));
        client.EventHappened += happened => seen.Add($"{happened.Type} {Thread.CurrentThread.ManagedThreadId == thread}");
        await client.SubscribeAsync(new SubscribeParams { MaxMessage = 300, Every = 10 });
        await BuildRailway(client);
        const string odd = "Zoë \"🚂\" \\ \n";
        var meta = new Dictionary<string, object> { [odd] = new object[] { 1, 0.1f, 1e-7, true, odd } };
        await client.SetMetaAsync(new SetMetaParams { Track = "spur", Meta = meta });
        Check(Json.Write(client.State.Tracks["spur"].Meta) == Json.Write(meta), Json.Write(client.State.Tracks["spur"].Meta));
        Check(client.State.Tracks["spur"].SpeedLimit == 8, "the limit");
        await client.SetTrackAsync(new SetTrackParams { Track = "spur", ClearSpeedLimit = true });
        Check(client.State.Tracks["spur"].SpeedLimit == null, "the cleared limit");

        SwitchbackException error = await Refused(Reason.NotFound, client.AddStopAsync(new AddStopParams { Track = "mian", At = "end" }));
        Check(error.Path == "track" && error.Code == 1 && error.Message.Contains("mian"), error);
        error = await Refused(Reason.Occupied, client.TransactionAsync(new TransactionParams
        {
            Commands = new[] { new TransactionCommand { Method = "remove_track", Params = new RemoveTrackParams { Track = "main" } } },
        }));
        Check(error.Details.Train == "train" && error.Details.Index == 0, error.Details);
        await Refused(Reason.UnknownMethod, client.CallAsync("fly"));

        await Step(client, 2500);
        State state = (await client.GetStateAsync()).State;
        Check(state.Trains["train"].ToString() == client.State.Trains["train"].ToString(), client.State.Trains["train"]);
        Check(state.Junctions.Count == client.State.Junctions.Count && client.Tick == 2500, client.Tick);
        Track main = state.Tracks["main"];
        var shape = new Chain(main);
        Check(Apart(shape.PointAt(shape.End), new[] { main.End.X, main.End.Y, main.End.Z }) < 0.002, "the track's end");
        Check(Math.Abs(shape.HeadingAt(shape.End) - main.End.Heading) < 1e-6, "the track's heading");
        var cars = new CarPose[2];
        Check(client.ReadCars(cars) == 3 && Apart(cars[1].Rear, state.Trains["train"].Bogies[3]) == 0, "cars from bogies");
        await client.RemoveTrainAsync(new RemoveTrainParams { Train = "train" });
        Check(seen.Contains("train") && seen.Contains("arrived True") && !seen.Any(each => each.EndsWith("False")), string.Join(",", seen));
        Check(client.ReadCars(cars) == 0 && Thread.CurrentThread.ManagedThreadId == thread, "after the removal");

        Task cutShort = client.GetHashAsync();
        client.Dispose();
        await Refused(Reason.Disconnected, cutShort);
        await Refused(Reason.Offline, client.GetHashAsync());
    }

    static async Task Poses()
    {
        Client client = await Open(arguments[1]);
        int reversals = 0;
        client.EventHappened += happened => reversals += happened.Type == WorldEventType.Reversed ? 1 : 0;
        await client.SubscribeAsync(new SubscribeParams { Detail = "motion" });
        await BuildRailway(client);
        var cars = new CarPose[3];
        double worst = 0;
        for (int tick = 0; tick < 2400; tick++)
        {
            Task stepped = Step(client, 1);
            Train train = (await client.GetStateAsync()).State.Trains["train"];
            Check(stepped.IsCompleted && client.ReadCars("train", cars) == 3, "the count of cars");
            foreach (CarPose car in cars)
            {
                worst = Math.Max(worst, Math.Max(Apart(car.Front, train.Bogies[2 * car.Number]), Apart(car.Rear, train.Bogies[2 * car.Number + 1])));
            }
            if (tick == 0) Check(Math.Abs(cars[0].Heading - 33) < 0.01 && cars[0].Pitch == 0, cars[0].Heading);
        }
        Check(worst < 0.05 && reversals >= 3, $"{worst} m, {reversals} reversals");

        client.ReadCars(cars);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 10000; i++) Check(client.ReadCars(cars) + client.ReadCars("train", cars, 2399.5) == 6, "the count");
        long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        Check(allocated == 0, $"{allocated} bytes allocated");
        GC.KeepAlive(new byte[100000]);
        Check(GC.GetAllocatedBytesForCurrentThread() - before >= 100000, "the count of bytes does not work");
        Console.WriteLine($"the worst bogie was {worst * 100:F0} cm out");
    }

    static async Task Smoothness()
    {
        Client client = await Open("local");
        await client.SubscribeAsync(new SubscribeParams { Detail = "motion" });
        await BuildRailway(client);
        await client.SetClockAsync(new SetClockParams { Paused = false });
        var cars = new CarPose[3];
        client.ReadCars(cars);
        Point last = cars[1].Front;
        double fastest = 0;
        await Until(() =>
        {
            client.ReadCars(cars);
            double error = Math.Abs(cars[1].Front.DistanceTo(last) - cars[1].Speed * Frame);
            Check(error < 0.03, $"a jump of {error} m at tick {client.Tick}");
            last = cars[1].Front;
            fastest = Math.Max(fastest, cars[1].Speed);
            return client.Tick > 300;
        });
        Check(fastest > 20, fastest);
    }

    static async Task Depots()
    {
        foreach (string detail in new[] { "motion", "bogies" })
        {
            Client client = await Open("local");
            await client.SubscribeAsync(new SubscribeParams { Detail = detail });
            await BuildRailway(client);
            await client.AddStopAsync(new AddStopParams { Id = "shed", Track = "main", At = 200, Depot = true });
            await client.SetScheduleAsync(new SetScheduleParams { Train = "train", Orders = new[] { new Order { Stop = "shed", Hold = true }, new Order { Stop = "home" } } });
            var cars = new CarPose[3];
            await Step(client, 1000);
            Check(client.State.Trains["train"].Status == Status.Stored && client.ReadCars(cars) == 0, client.State.Trains["train"]);
            await client.ReleaseAsync(new ReleaseParams { Train = "train" });
            await Step(client, 40);
            double[] bogie = (await client.GetStateAsync()).State.Trains["train"].Bogies[0];
            Check(client.ReadCars(cars) == 3 && Apart(cars[0].Front, bogie) < 0.05, client.State.Trains["train"]);
        }
    }

    static async Task Coupling()
    {
        foreach (string detail in new[] { "motion", "bogies" })
        {
            Client client = await Open("local");
            await client.SubscribeAsync(new SubscribeParams { Detail = detail });
            await client.LayTrackAsync(new LayTrackParams { Id = "hill", From = new PoseInput { X = 0, Y = 0, Heading = 90 }, Pieces = new[] { new PieceInput { Length = 300, Grade = 10 } } });
            await client.AddTrainAsync(new AddTrainParams { Id = "up", Cars = new[] { new CarInput { Length = 20 } }, Track = "hill", At = 100 });
            await client.AddTrainAsync(new AddTrainParams { Id = "down", Cars = new[] { new CarInput { Length = 12, Count = 2 } }, Track = "hill", At = 120, Direction = Direction.Backward });
            await client.DriveAsync(new DriveParams { Train = "up", Speed = 5, Couple = true });
            var cars = new CarPose[3];
            Action check = () =>
            {
                // A running world is drawn a few ticks in the past.
                Check(client.ReadCars(cars, client.Tick - 3) == 3, $"the count of cars at tick {client.Tick}");
                var ways = cars.Select(car => $"{client.State.Trains[car.Train].Cars[car.Number].Length} {car.Heading:F0} {car.Pitch:F0}");
                Check(ways.OrderBy(way => way).SequenceEqual(new[] { "12 270 -6", "12 270 -6", "20 90 6" }), string.Join(",", ways));
            };
            for (; client.State.Trains.ContainsKey("down"); check()) await Step(client, 2);
            Check(client.State.Trains["up"].Cars[0].Flipped == true, client.State.Trains["up"]);
            await Step(client, 10);
            await client.UncoupleAsync(new UncoupleParams { Train = "up", AfterCar = 0 });
            check();
        }
    }

    // The same value gives the same text, in whatever order its members came.
    static string Sorted(object json) =>
        json is Dictionary<string, object> members ? $"{{{string.Join(",", members.Select(each => $"{each.Key}:{Sorted(each.Value)}").OrderBy(each => each))}}}"
        : json is IEnumerable<object> items ? $"[{string.Join(",", items.Select(Sorted))}]"
        : Json.Write(json);

    static async Task Signals()
    {
        Client client = await Open("local");
        var changed = new List<string>();
        client.Changed += changes => changed.AddRange(changes.Things.Where(thing => thing.Table == "signals").Select(thing => $"{thing.Id} {thing.Removed}"));
        await client.SubscribeAsync(new SubscribeParams { Positions = true });
        await BuildRailway(client);
        Check(client.State.Signals.Count == 0, "signals before there are any");
        byte[] withNone = await client.SaveAsync();
        await client.AddSignalAsync(new AddSignalParams { Id = "exit", Track = "main", At = 140, Hold = true });
        await Step(client, 400);
        Signal signal = client.State.Signals["exit"];
        Check(signal.Hold && signal.Aspect == "stop" && client.State.Trains["train"].Why.Signal == "exit", signal);
        await client.SetSignalAsync(new SetSignalParams { Signal = "exit", Hold = false });
        await Step(client, 3);
        Check(client.State.Signals["exit"].Aspect == "clear" && signal.Hold, client.State.Signals["exit"]);

        var turnout = client.State.Junctions.Single(each => each.Value.Position != null);
        await client.SetJunctionAsync(new SetJunctionParams { Junction = turnout.Key, Lock = turnout.Value.Position });
        Check(client.State.Junctions[turnout.Key].Lock.Length == 2, client.State.Junctions[turnout.Key]);
        var whole = (Dictionary<string, object>)await client.CallAsync("get_state", new GetStateParams { Positions = true });
        string mirror = Sorted(Json.Parse(client.State.ToString()));
        Check(mirror == Sorted(whole["state"]), $"{mirror}\n{Sorted(whole["state"])}");

        await client.AddSignalAsync(new AddSignalParams { Id = "entry", Track = "spur", At = 30 });
        await client.RemoveSignalAsync(new RemoveSignalParams { Signal = "exit" });
        Check(client.State.Signals.Keys.Single() == "entry" && changed.First() == "exit False" && changed.Last() == "exit True", string.Join(",", changed));
        await client.LoadAsync(withNone);
        Check(client.State.Signals.Count == 0, "signals after a load");
    }

    static async Task SavedGame()
    {
        Client[] worlds = { await Open("local"), await Open(arguments[1]), await Open("local") };
        await BuildRailway(worlds[0]);
        var meta = new Dictionary<string, object> { ["note"] = new string('x', 3000) };
        await Task.WhenAll(Enumerable.Range(0, 300).Select(n => worlds[0].LayTrackAsync(new LayTrackParams
        {
            From = new PoseInput { X = 0, Y = 10 * n, Heading = 0 }, Pieces = new[] { new PieceInput { Length = 9 } }, Meta = meta,
        })));
        await worlds[2].SubscribeAsync();
        for (int i = 0; i < 2; i++)
        {
            await Step(worlds[i], 300);
            byte[] saved = await worlds[i].SaveAsync();
            Check(saved.Length > 800000, saved.Length);
            await worlds[i + 1].LoadAsync(saved);
            Check((await worlds[i].GetHashAsync()).Hash == (await worlds[i + 1].GetHashAsync()).Hash, "the hash");
        }
        Check(worlds[2].State.Tracks.Count == 302, "the mirror after a load");
        await Refused(Reason.InvalidParams, worlds[2].LoadAsync(new byte[] { 1, 2, 3 }));
    }

    // The first address is a relay that the test cuts when it is told to.
    static async Task Reconnection()
    {
        Client client = await Open(arguments[1], new ConnectOptions { MaxBackoff = 0.5 }), other = await Open(arguments[2]);
        var events = new List<long>();
        var statuses = new List<ClientStatus>();
        client.EventHappened += happened => events.Add(happened.Seq);
        client.StatusChanged += (status, error) => statuses.Add(status);
        await client.SubscribeAsync(new SubscribeParams { Detail = "motion" });
        await BuildRailway(client);
        await Step(client, 1000);
        int early = events.Count;
        Console.WriteLine("cut");
        await Until(() => statuses.Count(status => status == ClientStatus.Offline) >= 2);
        await Refused(Reason.Offline, client.GetHashAsync());
        await Step(other, 3000);
        await other.RemoveStopAsync(new RemoveStopParams { Stop = "yard" });
        Console.WriteLine("mend");
        await client.WhenOnline();
        long last = (await other.SubscribeAsync()).Seq;
        Check(last > early && events.SequenceEqual(Enumerable.Range(1, (int)last).Select(n => (long)n)), string.Join(",", events));
        Check(client.State.Stops.Keys.Single() == "home" && client.Tick == 4000, client.Tick);
    }

    // The file holds a token that the test keeps fresh, and each is over before the scenario is.
    static async Task Tokens()
    {
        await Refused(Reason.Unauthorized, Start(arguments[1], new ConnectOptions { Token = "none" }).WhenOnline());
        int asked = 0;
        Client client = await Open(arguments[1], new ConnectOptions
        {
            GetToken = () => ++asked == 1 ? throw new IOException("not yet") : Task.Run(() => File.ReadAllText(arguments[2])),
        });
        bool dropped = false;
        client.StatusChanged += (status, error) => dropped = true;
        DateTime end = DateTime.UtcNow.AddSeconds(double.Parse(arguments[3]));
        await Until(() => DateTime.UtcNow > end);
        await Refused(Reason.Forbidden, Step(client, 1));
        Check(client.Session.Player == "ada" && asked > 2 && !dropped, asked);
    }

    // The test moves the world "w" to another server when it is told to.
    static async Task Moves()
    {
        Client admin = await Open(arguments[1]);
        await Refused(Reason.NotFound, Start(arguments[1], new ConnectOptions { World = "w" }).WhenOnline());
        await admin.CreateWorldAsync(new CreateWorldParams { Id = "w" });
        Client client = await Open(arguments[1], new ConnectOptions { World = "w" });
        await client.SubscribeAsync();
        await BuildRailway(client);
        Uri first = client.Url;
        Console.WriteLine("move");
        await Until(() => client.Url != first && client.Status == ClientStatus.Online && client.Session.World == "there");
        Check(client.State.Trains.ContainsKey("train"), "the mirror after a move");

        SwitchbackException ending = null;
        client.StatusChanged += (status, error) => ending = error;
        await (await Open(client.Url.ToString())).RemoveWorldAsync(new RemoveWorldParams { World = "there" });
        await Until(() => client.Status == ClientStatus.Closed);
        Check(ending.Reason == Reason.Removed, ending);
    }

    // The address takes connections and says nothing.
    static async Task Silence()
    {
        Client client = Start(arguments[1], new ConnectOptions { Timeout = 1 });
        SwitchbackException failure = null;
        client.StatusChanged += (status, error) => failure = error;
        await Until(() => failure != null);
        Check(client.Status == ClientStatus.Offline && failure.Message.Contains("no answer"), failure);
    }
}
