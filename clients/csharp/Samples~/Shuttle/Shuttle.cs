// Runs a train along a line: on the server that the argument names, or else inside this program.
using System;
using System.Threading;
using System.Threading.Tasks;
using Switchback;

static class Shuttle
{
    static async Task Build(Client client)
    {
        await client.WhenOnline();
        await client.SubscribeAsync(new SubscribeParams { Detail = "motion" });
        TrackResult track = await client.LayTrackAsync(new LayTrackParams
        {
            From = new PoseInput { X = 0, Y = -2000, Heading = 0 },
            Pieces = new[] { new PieceInput { Length = 100 }, new PieceInput { Radius = 150, Angle = 90 } },
        });
        StopResult stop = await client.AddStopAsync(new AddStopParams { Track = track.Id, At = 270 });
        var cars = new[] { new CarInput { Length = 20, Count = 3 } };
        TrainResult train = await client.AddTrainAsync(new AddTrainParams { Cars = cars, Track = track.Id, At = 70 });
        await client.SetScheduleAsync(new SetScheduleParams { Train = train.Id, Orders = new[] { new Order { Stop = stop.Id } } });
        await client.SetClockAsync(new SetClockParams { Speed = 20 });
    }

    static void Main(string[] args)
    {
        using (Client client = args.Length > 0 ? Client.Connect(args[0]) : Client.OpenLocal())
        {
            var cars = new CarPose[16];
            client.EventHappened += happened =>
            {
                if (happened.Type != WorldEventType.Arrived) return;
                int count = client.ReadCars(happened.Train, cars, happened.Tick);
                Console.WriteLine($"{count} cars arrived; the middle one heads {cars[1].Heading:F0} degrees");
                client.Dispose();
            };
            Task building = Build(client);
            while (client.Status != ClientStatus.Closed)
            {
                Thread.Sleep(16);
                client.Update(0.016); // Everything above runs from here, on this thread.
                if (building.IsFaulted) throw building.Exception;
            }
        }
    }
}
