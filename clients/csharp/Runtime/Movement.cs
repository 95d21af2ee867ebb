using System;
using System.Collections.Generic;

namespace Switchback
{
    /// <summary>Where one car is. Metres, with X east, Y north and Z up.</summary>
    public struct CarPose
    {
        public string Train;
        /// <summary>Its index in the train's Cars.</summary>
        public int Number;
        /// <summary>Midway between its bogies, at the height of the rails.</summary>
        public double X, Y, Z;
        /// <summary>Of its nose, in degrees: anticlockwise from east, and upwards.</summary>
        public double Heading, Pitch;
        /// <summary>The train's, in metres a second.</summary>
        public double Speed;
        /// <summary>The bogie nearer its nose, and the other.</summary>
        public Point Front, Rear;
    }

    /// <summary>How a train moves from one delta to the next. docs/motion.md gives the arithmetic.</summary>
    sealed class Movement
    {
        const double ChordTolerance = 1e-4;
        const int MaxRefinements = 30;

        readonly Train train;
        readonly double[] law;
        readonly object path;
        readonly Chain chain;

        public Movement(long tick, Train train, object json, Movement before)
        {
            Tick = tick;
            this.train = train;
            path = Json.Member(json, "path");
            if (path == null) return;
            law = Read.List(Json.Member(json, "law"), Read.Number);
            chain = path == before?.path ? before.chain : new Chain(Read.Record<MotionPath>(path));
        }

        public long Tick { get; }
        public int CarCount => train.Cars.Length;

        /// <summary>Writes as many cars as fit from that index on, and returns how many the train has on the track.</summary>
        public int Place(string id, double tick, double tickRate, CarPose[] cars, int first)
        {
            int count = chain != null || train.Bogies != null ? train.Cars.Length : 0;
            double speed = train.Speed, distance = chain == null ? 0 : Math.Min(Roll(tick, tickRate, out speed), chain.End);
            for (int i = 0; i < count; i++)
            {
                int number = train.Reversed ? count - 1 - i : i;
                Point leading, trailing;
                if (chain != null)
                {
                    distance = PlaceBogies(train.Cars[number], distance, out leading, out trailing);
                }
                else
                {
                    leading = ToPoint(train.Bogies[2 * number + (train.Reversed ? 1 : 0)]);
                    trailing = ToPoint(train.Bogies[2 * number + (train.Reversed ? 0 : 1)]);
                }
                if (first + number >= cars.Length) continue;
                bool tailFirst = train.Reversed != (train.Cars[number].Flipped == true);
                CarPose pose = tailFirst ? PoseOn(trailing, leading) : PoseOn(leading, trailing);
                pose.Train = id;
                pose.Number = number;
                pose.Speed = speed;
                cars[first + number] = pose;
            }
            return count;
        }

        static Point ToPoint(double[] bogie) => new Point { X = bogie[0], Y = bogie[1], Z = bogie[2] };

        static CarPose PoseOn(Point front, Point rear)
        {
            double dx = front.X - rear.X, dy = front.Y - rear.Y, dz = front.Z - rear.Z;
            return new CarPose
            {
                X = rear.X + dx / 2,
                Y = rear.Y + dy / 2,
                Z = rear.Z + dz / 2,
                Heading = Chain.ToHeading(Math.Atan2(dy, dx)),
                Pitch = Math.Atan2(dz, Math.Sqrt(dx * dx + dy * dy)) / Chain.Radians,
                Front = front,
                Rear = rear,
            };
        }

        /// <summary>The odometer at that tick.</summary>
        double Roll(double tick, double tickRate, out double speed)
        {
            double since = law[0], odometer = law[1], initial = law[2], acceleration = law[3], jerk = law[4], duration = law[5];
            double t = Math.Max(0, (tick - since) / tickRate), u = Math.Min(t, duration);
            speed = Math.Max(0, initial + acceleration * u + jerk * u * u / 2);
            return odometer + initial * u + acceleration * u * u / 2 + jerk * u * u * u / 6 + speed * (t - u);
        }

        /// <summary>From the distance of the car's leading coupler to that of its trailing one.</summary>
        double PlaceBogies(Car car, double coupler, out Point leading, out Point trailing)
        {
            double overhang = (car.Length - car.BogieSpacing) / 2, distance = coupler - overhang - car.BogieSpacing;
            leading = chain.PointAt(coupler - overhang);
            trailing = chain.PointAt(distance);
            for (int i = 0; i < MaxRefinements; i++)
            {
                double shortfall = car.BogieSpacing - leading.DistanceTo(trailing);
                if (Math.Abs(shortfall) < ChordTolerance) break;
                distance -= shortfall;
                trailing = chain.PointAt(distance);
            }
            return distance - overhang;
        }

        /// <summary>The one that holds at that tick, from a train's recent movements, oldest first.</summary>
        public static Movement At(List<Movement> history, double tick)
        {
            int index = history.Count - 1;
            while (index > 0 && history[index].Tick > tick) index--;
            return history[index];
        }
    }
}
