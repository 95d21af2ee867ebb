using System;
using System.Net.WebSockets;
using System.Threading.Tasks;

namespace Switchback
{
    /// <summary>How to reach a server. Times are in seconds.</summary>
    public sealed class ConnectOptions
    {
        public string World = "default";
        public string Token;
        /// <summary>In place of Token. It is asked at each connection, and when half of its token's life has gone.</summary>
        public Func<Task<string>> GetToken;
        /// <summary>How far poses run behind the server, to hide jitter.</summary>
        public double Delay = 0.1;
        /// <summary>The silence after which a server that owes a reply counts as gone.</summary>
        public double Timeout = 20;
        /// <summary>The wait before reconnecting doubles between these.</summary>
        public double MinBackoff = 0.25, MaxBackoff = 10;
        /// <summary>Go with a world that moves to another server, unless that would drop TLS.</summary>
        public bool FollowMoves = true;
        /// <summary>Sets up each WebSocket, say to trust a private certificate authority.</summary>
        public Action<ClientWebSocketOptions> ConfigureSocket;

        internal ConnectOptions Copy() => (ConnectOptions)MemberwiseClone();
    }

    /// <summary>A new world inside the game.</summary>
    public sealed class LocalOptions
    {
        /// <summary>Ticks to a simulated second.</summary>
        public int TickRate = 20;
        /// <summary>For random turns.</summary>
        public ulong Seed;
        /// <summary>Only <c>step</c> moves time.</summary>
        public bool Paused;
    }
}
