using System;
using System.Collections.Generic;

namespace Switchback
{
    sealed class Request
    {
        public string Method;
        public object Params;
        public Action<object> Succeed;
        public Action<SwitchbackException> Fail;
    }

    /// <summary>JSON-RPC over one transport, from its opening to its end. Replies come in order.</summary>
    sealed class Connection
    {
        // A game that has stalled must not blame the server for the silence.
        const double LongestFrame = 0.25;

        readonly ITransport transport;
        readonly double timeout;
        readonly Action<string, object> notified;
        readonly Queue<Request> pending = new Queue<Request>();
        SwitchbackException farewell;
        bool isDraining;
        double silence;
        long lastId;

        public Connection(ITransport transport, double timeout, Action<string, object> notified)
        {
            this.transport = transport;
            this.timeout = timeout;
            this.notified = notified;
        }

        /// <summary>Why it ended, or null.</summary>
        public SwitchbackException Ending { get; private set; }
        public bool IsIdle => pending.Count == 0;

        public bool Awaits(string method)
        {
            foreach (Request request in pending)
            {
                if (request.Method == method) return true;
            }
            return false;
        }

        public void Send(Request request)
        {
            SwitchbackException bar = Ending ?? farewell;
            if (bar != null)
            {
                request.Fail(new SwitchbackException(Reason.Offline, $"{request.Method} was not sent: {bar.Message}"));
                return;
            }
            transport.Send(Json.Write(new Dictionary<string, object> { ["id"] = ++lastId, ["method"] = request.Method, ["params"] = request.Params }));
            pending.Enqueue(request);
        }

        /// <summary>Ends once every request has its reply, so that callers learn what became of them.</summary>
        public void Drain(SwitchbackException why)
        {
            farewell = why;
            isDraining = true;
        }

        public void End(SwitchbackException why)
        {
            if (Ending != null) return;
            Ending = why;
            transport.Dispose();
            while (pending.Count > 0)
            {
                Request request = pending.Dequeue();
                request.Fail(new SwitchbackException(Reason.Disconnected, $"{request.Method} got no reply: {why.Message}", why));
            }
        }

        public void Update(double seconds)
        {
            if (Ending != null) return;
            transport.LetTimePass(seconds);
            string failure = transport.Failure; // read first, since the last message comes before it
            silence = IsIdle || pending.Peek().Method == "step" ? 0 : silence + Math.Min(seconds, LongestFrame);
            // A local world answers at once, so a loop that awaits one call after another could keep this frame for ever.
            long newestId = lastId;
            for (string text; Ending == null && lastId - pending.Count <= newestId && (text = transport.Receive()) != null;)
            {
                silence = 0;
                Handle(text);
            }
            if (silence > timeout) failure = $"the server gave no answer in {timeout} s";
            if (failure != null || (isDraining && IsIdle)) End(farewell ?? new SwitchbackException(Reason.Offline, failure));
        }

        void Handle(string text)
        {
            object message;
            try
            {
                message = Json.Parse(text);
            }
            catch (FormatException error)
            {
                End(new SwitchbackException(Reason.Offline, "the server sent something that is not JSON", error));
                return;
            }
            var method = Json.Member(message, "method") as string;
            object parameters = Json.Member(message, "params");
            if (method == "closing") farewell = new SwitchbackException(Reason.Offline, Read.Record<Closing>(parameters).Message);
            else if (method != null) notified(method, parameters);
            else if (pending.Count > 0) Settle(pending.Dequeue(), message);
        }

        static void Settle(Request request, object reply)
        {
            object error = Json.Member(reply, "error"), data = Json.Member(error, "data");
            if (error == null)
            {
                request.Succeed(Json.Member(reply, "result"));
                return;
            }
            ErrorData details = data != null ? Read.Record<ErrorData>(data) : new ErrorData { Reason = Reason.Unavailable };
            request.Fail(new SwitchbackException(details, Read.Integer(Json.Member(error, "code") ?? 0.0), Json.Member(error, "message") as string));
        }
    }
}
