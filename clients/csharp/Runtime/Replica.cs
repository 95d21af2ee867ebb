using System.Collections.Generic;

namespace Switchback
{
    /// <summary>All that a client knows of its world: the mirror, the time, and how trains move.</summary>
    sealed class Replica
    {
        const double HistorySeconds = 1;

        readonly double delay;
        readonly Playhead playhead = new Playhead();
        readonly List<object> parts = new List<object>();
        readonly Dictionary<string, List<Movement>> histories = new Dictionary<string, List<Movement>>();
        // The mirror as JSON, by table and id, for patches to be merged into.
        readonly Dictionary<string, Dictionary<string, object>> tables = new Dictionary<string, Dictionary<string, object>>();

        public Replica(double delay) => this.delay = delay;

        public State State { get; private set; } = State.Empty();
        public Clock Clock { get; private set; } = new Clock { Paused = true, Speed = 1, TickRate = 20 };
        public Settings Settings { get; private set; }
        /// <summary>The game's time, in seconds.</summary>
        public double Now { get; set; }
        /// <summary>Ticks between samples of a moving train.</summary>
        public long Every { get; set; } = 1;
        public double Tick => playhead.At(Now);

        /// <summary>Holds parts back until the last, so that nobody sees half a delta. Null until then.</summary>
        public Changes Receive(object part)
        {
            parts.Add(part);
            if (Json.Member(part, "more") as bool? == true) return null;
            var changes = new Changes();
            foreach (object each in parts) Apply(Read.Record<Delta>(each), changes);
            parts.Clear();
            Observe(changes.Tick);
            foreach (ThingChange change in changes.Things)
            {
                if (change.Table == "trains") Remember(change.Id, changes.Tick);
            }
            return changes;
        }

        public void Observe(long tick) => playhead.Observe(tick, Clock, Now, delay + Every / (Clock.TickRate * Clock.Speed));

        /// <summary>With no server to correct them, trains stand where they are.</summary>
        public void Freeze()
        {
            playhead.Hold(Tick, Now);
            parts.Clear();
        }

        public void Empty()
        {
            State = State.Empty();
            tables.Clear();
            histories.Clear();
        }

        public int ReadCars(string train, CarPose[] cars, double tick) =>
            histories.TryGetValue(train, out List<Movement> history) ? Movement.At(history, tick).Place(train, tick, Clock.TickRate, cars, 0) : 0;

        public int ReadCars(CarPose[] cars, double tick)
        {
            int count = 0;
            foreach (var history in histories) count += Movement.At(history.Value, tick).Place(history.Key, tick, Clock.TickRate, cars, count);
            return count;
        }

        void Apply(Delta delta, Changes changes)
        {
            if (delta.Reset == true) Empty();
            Clock = delta.Clock ?? Clock;
            Settings = delta.Settings ?? Settings;
            changes.Tick = delta.Tick;
            changes.Reset |= delta.Reset == true;
            if (delta.Events != null) changes.Events.AddRange(delta.Events);
            if (!(delta.Patch is Dictionary<string, object> patch)) return;
            foreach (var table in patch)
            {
                if (!(table.Value is Dictionary<string, object> things)) continue;
                foreach (var thing in things) Patch(table.Key, thing.Key, thing.Value, changes);
            }
        }

        void Patch(string name, string id, object patch, Changes changes)
        {
            if (!tables.TryGetValue(name, out Dictionary<string, object> table)) tables[name] = table = new Dictionary<string, object>();
            object thing = Json.Merged(Json.Member(table, id), patch);
            if (thing == null) table.Remove(id);
            else table[id] = thing;
            if (thing == null && name == "trains") histories.Remove(id);
            State.Put(name, id, thing);
            changes.Things.Add(new ThingChange { Table = name, Id = id, Removed = thing == null });
        }

        void Remember(string id, long tick)
        {
            if (!State.Trains.TryGetValue(id, out Train train)) return;
            if (!histories.TryGetValue(id, out List<Movement> history)) histories[id] = history = new List<Movement>();
            // The other train of a coupling goes at once, and the new one of an uncoupling comes, so this one cannot lag.
            if (history.Count > 0 && history[0].CarCount != train.Cars.Length) history.Clear();
            history.Add(new Movement(tick, train, tables["trains"][id], history.Count > 0 ? history[history.Count - 1] : null));
            double keepFrom = Tick - HistorySeconds * Clock.TickRate;
            while (history.Count > 1 && (history[1].Tick <= keepFrom || history[1].Tick == history[0].Tick)) history.RemoveAt(0);
        }
    }

    /// <summary>What one delta did to the mirror.</summary>
    public sealed class Changes
    {
        public long Tick;
        /// <summary>The mirror was emptied first, so whatever is not listed is gone.</summary>
        public bool Reset;
        public readonly List<ThingChange> Things = new List<ThingChange>();
        public readonly List<WorldEvent> Events = new List<WorldEvent>();
    }

    public struct ThingChange
    {
        /// <summary>Such as "tracks" or "trains".</summary>
        public string Table;
        public string Id;
        public bool Removed;
    }

    public partial class State
    {
        static void Put<T>(Dictionary<string, T> table, string id, object thing) where T : Record, new()
        {
            if (thing == null) table.Remove(id);
            else table[id] = Read.Record<T>(thing);
        }
    }
}
