using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Switchback
{
    /// <summary>A WebSocket that works on the thread pool, and meets the game's thread in two queues.</summary>
    sealed class SocketTransport : ITransport
    {
        // A game that stops calling Update becomes a slow reader, to which the server sends less.
        const long MostUnreadCharacters = 16 << 20;

        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly CancellationTokenSource ending = new CancellationTokenSource();
        readonly ConcurrentQueue<string> inbox = new ConcurrentQueue<string>(), outbox = new ConcurrentQueue<string>();
        readonly SemaphoreSlim unsent = new SemaphoreSlim(0);
        long unreadCharacters;
        volatile string failure;

        public SocketTransport(Uri url, Action<ClientWebSocketOptions> configure)
        {
            configure?.Invoke(socket.Options);
            Task.Run(() => Run(url));
        }

        public string Failure => failure;

        public void Send(string message)
        {
            outbox.Enqueue(message);
            unsent.Release();
        }

        public string Receive()
        {
            if (!inbox.TryDequeue(out string message)) return null;
            Interlocked.Add(ref unreadCharacters, -message.Length);
            return message;
        }

        public void LetTimePass(double seconds) { }

        // A polite close would wait for a server that may never answer.
        public void Dispose() => ending.Cancel();

        async Task Run(Uri url)
        {
            string what = "the server cannot be reached";
            try
            {
                await socket.ConnectAsync(url, ending.Token);
                what = "the connection was lost";
                await await Task.WhenAny(ReceiveAll(), SendAll());
                failure = what;
            }
            catch (Exception error)
            {
                failure = $"{what}: {error.GetBaseException().Message}";
            }
            ending.Cancel();
            socket.Dispose();
        }

        async Task SendAll()
        {
            while (true)
            {
                await unsent.WaitAsync(ending.Token);
                outbox.TryDequeue(out string message);
                await socket.SendAsync(new ArraySegment<byte>(Encoding.UTF8.GetBytes(message)), WebSocketMessageType.Text, true, ending.Token);
            }
        }

        async Task ReceiveAll()
        {
            var block = new ArraySegment<byte>(new byte[1 << 16]);
            var bytes = new MemoryStream();
            while (true)
            {
                while (Interlocked.Read(ref unreadCharacters) > MostUnreadCharacters) await Task.Delay(20, ending.Token);
                WebSocketReceiveResult part = await socket.ReceiveAsync(block, ending.Token);
                if (part.MessageType == WebSocketMessageType.Close) return;
                bytes.Write(block.Array, 0, part.Count);
                if (!part.EndOfMessage) continue;
                string message = Encoding.UTF8.GetString(bytes.GetBuffer(), 0, (int)bytes.Length);
                bytes.SetLength(0);
                Interlocked.Add(ref unreadCharacters, message.Length);
                inbox.Enqueue(message);
            }
        }
    }
}
