using System;

namespace Switchback
{
    /// <summary>Carries messages to one world and back. Only the game's thread calls it.</summary>
    interface ITransport : IDisposable
    {
        /// <summary>Why it has ended, or null. Messages that came before that can still be received.</summary>
        string Failure { get; }
        void Send(string message);
        /// <summary>Null if none is waiting.</summary>
        string Receive();
        void LetTimePass(double seconds);
    }
}
