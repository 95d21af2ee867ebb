using System;

namespace Switchback
{
    static class Address
    {
        const int DefaultPort = 7878;

        /// <summary>A server takes every transport on one port, so any of its addresses names its WebSocket. Null if it is none.</summary>
        public static Uri SocketUrl(string address)
        {
            if (!Uri.TryCreate(address, UriKind.Absolute, out Uri url) || url.Host == "") return null;
            bool isSecure = url.Scheme == "wss" || url.Scheme == "https" || url.Scheme == "tls";
            if (!isSecure && url.Scheme != "ws" && url.Scheme != "http" && url.Scheme != "tcp") return null;
            string path = url.AbsolutePath.EndsWith("/", StringComparison.Ordinal) ? url.AbsolutePath + "ws" : url.AbsolutePath;
            return new Uri($"{(isSecure ? "wss" : "ws")}://{url.Host}:{(url.Port < 0 ? DefaultPort : url.Port)}{path}{url.Query}");
        }
    }
}
