using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Switchback
{
    /// <summary>A world in the C library.</summary>
    sealed class LocalTransport : ITransport
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "switchback";
#endif

        IntPtr world;
        byte[] received = new byte[0];

        public LocalTransport(int tickRate, ulong seed)
        {
            world = sb_open((uint)tickRate, seed);
            if (world == IntPtr.Zero) throw new ArgumentOutOfRangeException(nameof(tickRate), "the tick rate must be from 1 to 1000");
        }

        ~LocalTransport()
        {
            if (world != IntPtr.Zero) sb_close(world);
        }

        public string Failure => null;

        public void Send(string message)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(message);
            sb_send(world, bytes, (UIntPtr)bytes.Length);
            GC.KeepAlive(this);
        }

        public string Receive()
        {
            IntPtr message = sb_receive(world, out UIntPtr size);
            if (message == IntPtr.Zero) return null;
            int length = checked((int)size.ToUInt64());
            if (received.Length < length) received = new byte[length];
            Marshal.Copy(message, received, 0, length);
            return Encoding.UTF8.GetString(received, 0, length);
        }

        public void LetTimePass(double seconds)
        {
            sb_advance(world, seconds);
            GC.KeepAlive(this);
        }

        public void Dispose()
        {
            sb_close(world);
            world = IntPtr.Zero;
            GC.SuppressFinalize(this);
        }

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr sb_open(uint tickRate, ulong seed);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern void sb_close(IntPtr world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern void sb_send(IntPtr world, byte[] json, UIntPtr length);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr sb_receive(IntPtr world, out UIntPtr length);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern uint sb_advance(IntPtr world, double seconds);
    }
}
