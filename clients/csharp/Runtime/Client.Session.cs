using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Switchback
{
    // Getting online, staying there, and what a new connection must repeat.
    public sealed partial class Client
    {
        const double PulseSeconds = 0.5;
        const int PulsesBetweenChecks = 10;

        readonly Random random = new Random(Guid.NewGuid().GetHashCode());
        TaskCompletionSource<bool> online = new TaskCompletionSource<bool>();
        Connection connection;
        Task<string> comingToken;
        Dictionary<string, object> subscription;
        // Set once the world is beyond reach for good.
        SwitchbackException worldsEnd;
        // The world that the latest hello asked for.
        string boundFor;
        long seq, pulses;
        int failures;
        double retryAt, pulseAt, renewAt = double.PositiveInfinity;

        void KeepConnected(double seconds)
        {
            if (Status == ClientStatus.Offline && replica.Now >= retryAt) SetStatus(ClientStatus.Connecting, null);
            if (Status == ClientStatus.Connecting && connection == null) Attempt();
            Connection current = connection;
            current?.Update(seconds);
            if (current?.Ending != null) RetryAfter(current.Ending);
            if (Status != ClientStatus.Online) return;
            if (replica.Now >= pulseAt) Pulse();
            if (replica.Now >= renewAt) Renew();
        }

        /// <summary>Null until a token has been fetched, or has failed to be.</summary>
        Task<string> PollToken()
        {
            Task<string> token = comingToken ?? Tokens.Fetch(options);
            comingToken = token.IsCompleted ? null : token;
            return token.IsCompleted ? token : null;
        }

        void Attempt()
        {
            Task<string> token = PollToken();
            if (token == null) return;
            if (token.Status == TaskStatus.RanToCompletion) Greet(new SocketTransport(Url, options.ConfigureSocket), token.Result);
            else RetryAfter(new SwitchbackException(Reason.Offline, "GetToken gave no token", token.Exception?.GetBaseException()));
        }

        void Greet(ITransport transport, string token)
        {
            Connection opened = connection = new Connection(transport, options.Timeout, Notified);
            var hello = new HelloParams { Protocol = 1, World = options.World, Token = token };
            Send("hello", hello.ToJson(), _ =>
            {
                if (subscription == null) GoOnline();
                else Send("subscribe", new Dictionary<string, object>(subscription) { ["since"] = seq }, __ => GoOnline(), opened.End);
            }, opened.End);
        }

        void GoOnline()
        {
            if (Status == ClientStatus.Closed) return;
            failures = 0;
            pulseAt = replica.Now + PulseSeconds;
            SetStatus(ClientStatus.Online, null);
        }

        void RetryAfter(SwitchbackException error)
        {
            if (Status == ClientStatus.Closed) return;
            string reason = error.Reason;
            bool isHopeless = reason == Reason.Forbidden || reason == Reason.NotFound || reason == Reason.InvalidParams ||
                (reason == Reason.Unauthorized && options.GetToken == null);
            if (isHopeless || worldsEnd != null || Url == null)
            {
                Finish(worldsEnd ?? error);
                return;
            }
            connection = null;
            replica.Freeze();
            // At random within the upper half, so that a restarted server's clients do not all come at once.
            double wait = Math.Min(options.MinBackoff * Math.Pow(2, Math.Min(failures++, 30)), options.MaxBackoff);
            retryAt = replica.Now + wait * (0.5 + random.NextDouble() / 2);
            SetStatus(ClientStatus.Offline, error);
        }

        void Finish(SwitchbackException error)
        {
            if (Status == ClientStatus.Closed) return;
            Connection last = connection;
            connection = null;
            replica.Freeze();
            try
            {
                SetStatus(ClientStatus.Closed, error);
            }
            finally
            {
                last?.End(error ?? Closure());
            }
        }

        static SwitchbackException Closure() => new SwitchbackException(Reason.Offline, "the client was closed");

        void SetStatus(ClientStatus status, SwitchbackException error)
        {
            if (Status == ClientStatus.Online) online = new TaskCompletionSource<bool>();
            TaskCompletionSource<bool> awaited = online;
            Status = status;
            try
            {
                StatusChanged?.Invoke(status, error);
            }
            finally
            {
                if (status == ClientStatus.Online) awaited.SetResult(true);
                // Reading the exception marks it as seen, since nobody need be waiting.
                if (status == ClientStatus.Closed && awaited.TrySetException(error ?? Closure())) GC.KeepAlive(awaited.Task.Exception);
            }
        }

        /// <summary><c>hello</c> shows that the world is there, and gives the tick, which may move with no delta.</summary>
        void Pulse()
        {
            pulseAt = replica.Now + PulseSeconds;
            bool mayBeStepped = Url != null && Clock.Paused && Json.Member(subscription, "detail") as string == "motion";
            bool isDue = ++pulses % PulsesBetweenChecks == 0 || mayBeStepped;
            if (isDue && connection.IsIdle) Send("hello", new Dictionary<string, object>(), null, null);
        }

        void Renew()
        {
            Task<string> token = PollToken();
            if (token == null) return;
            renewAt = replica.Now + options.MaxBackoff / 2; // in case this one fails
            if (token.Status == TaskStatus.RanToCompletion) Send("hello", new HelloParams { Token = token.Result }.ToJson(), null, null);
        }

        void Send(string method, object parameters, Action<object> succeed, Action<SwitchbackException> fail)
        {
            if (method == "hello" && parameters is Dictionary<string, object> hello)
            {
                // The server takes a hello with no world to mean the default one.
                string world = connection.Awaits("hello") ? boundFor : options.World;
                hello["world"] = boundFor = Json.Member(hello, "world") as string ?? world ?? "default";
            }
            connection?.Send(new Request
            {
                Method = method,
                Params = parameters,
                Succeed = result =>
                {
                    bool missed = Answered(method, parameters, result);
                    succeed?.Invoke(result);
                    if (missed) EventsMissed?.Invoke();
                },
                Fail = error => fail?.Invoke(error),
            });
        }

        /// <summary>Notes what a later connection must repeat. True if events were missed.</summary>
        bool Answered(string method, object parameters, object result)
        {
            if (method == "hello") Greeted(Json.Member(parameters, "token") as string, Read.Record<HelloResult>(result));
            if (method == "unsubscribe")
            {
                subscription = null;
                replica.Freeze();
            }
            if (subscription != null && (method == "hello" || method == "step")) replica.Observe(Read.Integer(Json.Member(result, "tick")));
            if (method != "subscribe") return false;
            var subscribed = Read.Record<SubscribeResult>(result);
            subscription = new Dictionary<string, object>((Dictionary<string, object>)parameters);
            subscription.Remove("since");
            replica.Every = Read.Integer(Json.Member(parameters, "every") ?? 1.0);
            seq = subscribed.Seq;
            return subscribed.Missed == true;
        }

        void Greeted(string token, HelloResult session)
        {
            if (Status == ClientStatus.Online && session.World != Session.World)
            {
                options.World = session.World;
                subscription = null;
                replica.Empty();
                replica.Freeze();
            }
            Session = session;
            if (token == null) return;
            options.Token = token;
            if (options.GetToken != null) renewAt = replica.Now + Tokens.RenewalDelay(token);
        }

        void Notified(string method, object parameters)
        {
            if (method == "delta") TakeDelta(parameters);
            if (method == "world_closed") FollowWorld(Read.Record<WorldClosed>(parameters));
        }

        void TakeDelta(object part)
        {
            Changes changes = replica.Receive(part);
            if (changes == null) return;
            // After a restore the count of events may have gone back. Subscribing tells where it stands.
            if (changes.Reset && subscription != null && !connection.Awaits("subscribe")) Send("subscribe", subscription, null, null);
            if (changes.Events.Count > 0) seq = changes.Events[changes.Events.Count - 1].Seq;
            Changed?.Invoke(changes);
            foreach (WorldEvent happened in changes.Events)
            {
                if (Status != ClientStatus.Closed) EventHappened?.Invoke(happened);
            }
        }

        void FollowWorld(WorldClosed notice)
        {
            string what = notice.To != null ? $"has moved to {notice.To.Url}" : $"was {notice.Reason}";
            var error = new SwitchbackException(notice.Reason, $"the world \"{notice.World}\" {what}");
            Uri next = notice.To != null && options.FollowMoves ? Address.SocketUrl(notice.To.Url) : null;
            // A token that went over TLS is never sent without it.
            if (next == null || (Url.Scheme == "wss" && next.Scheme != "wss"))
            {
                worldsEnd = error;
            }
            else
            {
                Url = next;
                options.World = notice.To.World;
            }
            connection.Drain(error);
        }
    }
}
