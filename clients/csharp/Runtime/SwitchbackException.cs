using System;

namespace Switchback
{
    /// <summary>The reasons that the client adds to the server's.</summary>
    public static partial class Reason
    {
        /// <summary>The request was not sent.</summary>
        public const string Offline = "offline";
        /// <summary>The request was sent, and may have been carried out.</summary>
        public const string Disconnected = "disconnected";
        /// <summary>The world was removed.</summary>
        public const string Removed = "removed";
        /// <summary>The world is now on another server.</summary>
        public const string Moved = "moved";
    }

    /// <summary>A refusal by the world, or a failure to reach it.</summary>
    public sealed class SwitchbackException : Exception
    {
        internal SwitchbackException(string reason, string message, Exception cause = null)
            : this(new ErrorData { Reason = reason }, 0, message, cause) { }

        internal SwitchbackException(ErrorData details, long code, string message, Exception cause = null) : base(message, cause)
        {
            Details = details;
            Code = code;
        }

        /// <summary>One of <see cref="Switchback.Reason"/>, or one that a later server has added.</summary>
        public string Reason => Details.Reason;
        /// <summary>The parameter at fault, such as <c>pieces[2].radius</c>, or null.</summary>
        public string Path => Details.Path;
        /// <summary>The JSON-RPC code, or 0 if the world did not refuse.</summary>
        public long Code { get; }
        public ErrorData Details { get; }
    }
}
