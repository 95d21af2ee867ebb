using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Switchback
{
    public enum ClientStatus { Connecting, Online, Offline, Closed }

    /// <summary>
    /// One world, on a server or inside the game. Use it from one thread, and call <see cref="Update"/> once a frame.
    /// Every event is raised, and every task completed, from there.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        const int SavePieceBytes = 3 << 18;

        readonly ConnectOptions options;
        readonly Replica replica;
        bool isUpdating;

        Client(ConnectOptions options)
        {
            this.options = options;
            replica = new Replica(options.Delay);
        }

        /// <summary>Starts to connect, and from then on mends the connection until it is disposed.</summary>
        /// <param name="url">Any address of the server, such as <c>ws://127.0.0.1:7878</c>.</param>
        public static Client Connect(string url, ConnectOptions options = null) =>
            new Client((options ?? new ConnectOptions()).Copy())
            {
                Url = Address.SocketUrl(url) ?? throw new ArgumentException($"\"{url}\" is not a server's address, such as ws://127.0.0.1:7878"),
            };

        /// <summary>Makes an empty world in the C library. It is online at once, and its time passes in Update.</summary>
        /// <exception cref="DllNotFoundException">The library is not where the runtime looks.</exception>
        public static Client OpenLocal(LocalOptions options = null)
        {
            options = options ?? new LocalOptions();
            var client = new Client(new ConnectOptions { Delay = 0, Timeout = double.PositiveInfinity });
            client.Greet(new LocalTransport(options.TickRate, options.Seed), null);
            client.Update(0);
            client.SetClockAsync(new SetClockParams { Paused = options.Paused });
            client.Update(0);
            return client;
        }

        /// <summary>The status changed, with the error behind that, if there is one.</summary>
        public event Action<ClientStatus, SwitchbackException> StatusChanged;
        /// <summary>The mirror has taken a whole delta.</summary>
        public event Action<Changes> Changed;
        /// <summary>Something happened in the world. Each comes once, in order, after the change that carried it.</summary>
        public event Action<WorldEvent> EventHappened;
        /// <summary>The server no longer has some events from the time offline.</summary>
        public event Action EventsMissed;

        public ClientStatus Status { get; private set; }
        /// <summary>The server's WebSocket, or null for a local world. It changes if the world moves.</summary>
        public Uri Url { get; private set; }
        /// <summary>The latest result of <c>hello</c>.</summary>
        public HelloResult Session { get; private set; }
        /// <summary>The mirror, which <c>subscribe</c> fills. A thing that changes is replaced by a new object.</summary>
        public State State => replica.State;
        public Clock Clock => replica.Clock;
        public Settings Settings => replica.Settings;
        /// <summary>The tick to draw now. It is fractional while the world runs.</summary>
        public double Tick => replica.Tick;

        /// <summary>Lets that much real time pass, and handles all that has come from the world.</summary>
        public void Update(double seconds)
        {
            if (isUpdating) throw new InvalidOperationException("Update cannot be called from within Update");
            if (!(seconds >= 0) || double.IsInfinity(seconds)) throw new ArgumentOutOfRangeException(nameof(seconds));
            isUpdating = true;
            try
            {
                replica.Now += seconds;
                KeepConnected(seconds);
            }
            finally
            {
                isUpdating = false;
            }
        }

        /// <summary>Completes when the client is online, and fails if it closes first. It waits through failed attempts.</summary>
        public Task WhenOnline() => online.Task;

        /// <summary>
        /// Fills the array with the cars of every train in the mirror, and returns how many there are, which may be
        /// more than fit. It allocates nothing. Cars move smoothly under the <c>motion</c> detail.
        /// </summary>
        /// <param name="tick">By default <see cref="Tick"/>. It may be up to a simulated second before that.</param>
        public int ReadCars(CarPose[] cars, double? tick = null) => replica.ReadCars(cars, tick ?? Tick);

        /// <summary>The same for one train. It has no cars if it is not in the mirror, or not on the track.</summary>
        public int ReadCars(string train, CarPose[] cars, double? tick = null) => replica.ReadCars(train, cars, tick ?? Tick);

        /// <summary>Calls any method by name, with parameters that <see cref="Json.Write"/> takes, and gives its result as parsed JSON.</summary>
        public Task<object> CallAsync(string method, object parameters = null) => Call(method, parameters, Read.Any);

        /// <summary>The whole world, in the bytes that <c>sbctl export</c> writes. It takes an admin.</summary>
        public async Task<byte[]> SaveAsync()
        {
            ExportWorldResult piece = await ExportWorldAsync();
            string hash = piece.Hash;
            var saved = new byte[piece.Size];
            for (int offset = 0; piece.Hash == hash; piece = await ExportWorldAsync(new ExportWorldParams { Offset = offset }))
            {
                byte[] bytes = Convert.FromBase64String(piece.Data);
                bytes.CopyTo(saved, offset);
                offset += bytes.Length;
                if (offset == saved.Length) return saved;
            }
            throw new SwitchbackException(Reason.Unavailable, "another export began before this one ended");
        }

        /// <summary>Replaces the world with a saved one. It takes an admin.</summary>
        public async Task LoadAsync(byte[] saved)
        {
            if (saved.Length == 0) throw new SwitchbackException(Reason.InvalidParams, "the saved world is empty");
            for (int offset = 0; offset < saved.Length; offset += SavePieceBytes)
            {
                string data = Convert.ToBase64String(saved, offset, Math.Min(SavePieceBytes, saved.Length - offset));
                await RestoreWorldAsync(new RestoreWorldParams { Data = data, Offset = offset, Size = saved.Length, Replace = true });
            }
        }

        /// <summary>Ends the client for good, and a local world with it.</summary>
        public void Dispose() => Finish(null);

        /// <summary>Sends one request, once. It is never queued and never sent again.</summary>
        Task<T> Call<T>(string method, object parameters, Func<object, T> read)
        {
            var result = new TaskCompletionSource<T>();
            if (Status != ClientStatus.Online)
            {
                result.SetException(new SwitchbackException(Reason.Offline, $"{method} was not sent: the client is {Status}"));
                return result.Task;
            }
            // Plain JSON, in a copy that the caller cannot change while it is kept for a later connection.
            object given = parameters == null ? new Dictionary<string, object>() : Json.Parse(Json.Write(parameters));
            Send(method, given, value => Complete(result, value, read), result.SetException);
            return result.Task;
        }

        static void Complete<T>(TaskCompletionSource<T> result, object value, Func<object, T> read)
        {
            try
            {
                result.SetResult(read(value));
            }
            catch (InvalidCastException error)
            {
                result.SetException(new SwitchbackException(Reason.ParseError, "the reply is not what this client expects", error));
            }
        }
    }
}
