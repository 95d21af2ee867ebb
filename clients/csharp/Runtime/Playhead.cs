using System;

namespace Switchback
{
    /// <summary>The tick to draw: the world's, a little late, advancing evenly. Times are in seconds.</summary>
    sealed class Playhead
    {
        // An error is worked off over this long, so that trains never jump or run backward for jitter.
        const double SlewTime = 1, LargestSlew = 0.5;

        double tick, since, ticksASecond, correction, floor;

        public double At(double now)
        {
            double elapsed = now - since;
            return Math.Max(floor, tick + elapsed * ticksASecond + correction * Math.Min(1, elapsed / SlewTime));
        }

        public void Hold(double at, double now)
        {
            tick = floor = at;
            since = now;
            ticksASecond = correction = 0;
        }

        /// <summary>Takes word that the world is at that tick.</summary>
        public void Observe(long worldTick, Clock clock, double now, double delay)
        {
            if (clock.Paused)
            {
                Hold(worldTick, now);
                return;
            }
            double shown = At(now);
            ticksASecond = clock.TickRate * clock.Speed;
            double target = worldTick - delay * ticksASecond, mostSlew = LargestSlew * ticksASecond;
            // Word of a tick may come at any time within it, which in slow motion is long.
            bool isClose = Math.Abs(target - shown) <= Math.Max(mostSlew, 1 + delay * ticksASecond);
            tick = isClose ? shown : target;
            correction = isClose ? Math.Min(Math.Max(target - shown, -mostSlew), mostSlew) : 0;
            floor = Math.Min(floor, worldTick);
            since = now;
        }
    }
}
