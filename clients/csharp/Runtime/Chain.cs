using System;

namespace Switchback
{
    /// <summary>Metres, with X east, Y north and Z up.</summary>
    public struct Point
    {
        public double X, Y, Z;

        public double DistanceTo(Point other) =>
            Math.Sqrt((X - other.X) * (X - other.X) + (Y - other.Y) * (Y - other.Y) + (Z - other.Z) * (Z - other.Z));
    }

    /// <summary>Straights and arcs laid end to end. Beyond either end, the piece there runs on.</summary>
    public sealed class Chain
    {
        internal const double Radians = Math.PI / 180;

        struct Link
        {
            public Point Start;
            public double From, Heading, Curvature, Slope;

            public Point At(double along)
            {
                double half = Curvature * along / 2, chord = half == 0 ? along : along * Math.Sin(half) / half;
                return new Point
                {
                    X = Start.X + chord * Math.Cos(Heading + half),
                    Y = Start.Y + chord * Math.Sin(Heading + half),
                    Z = Start.Z + along * Slope,
                };
            }
        }

        readonly Link[] links;

        /// <summary>The shape of a track, to draw it by.</summary>
        public Chain(Track track) : this(PathOf(track)) { }

        internal Chain(MotionPath path)
        {
            links = new Link[path.Pieces.Length];
            var link = new Link { From = path.Start };
            for (int i = 0; i < links.Length; i++)
            {
                double[] piece = path.Pieces[i];
                double length = piece[0], angle = piece.Length > 1 ? piece[1] * Radians : 0;
                if (piece.Length > 6)
                {
                    link.Start = new Point { X = piece[3], Y = piece[4], Z = piece[5] };
                    link.Heading = piece[6] * Radians;
                }
                link.Curvature = angle == 0 ? 0 : angle / length;
                link.Slope = piece.Length > 2 ? piece[2] / 100 : 0;
                links[i] = link;
                link = new Link { Start = link.At(length), From = link.From + length, Heading = link.Heading + angle };
            }
            End = link.From;
        }

        /// <summary>The distance at which it ends.</summary>
        public double End { get; }

        public Point PointAt(double distance)
        {
            int index = IndexAt(distance);
            return links[index].At(distance - links[index].From);
        }

        /// <summary>In degrees anticlockwise from east.</summary>
        public double HeadingAt(double distance)
        {
            Link link = links[IndexAt(distance)];
            return ToHeading(link.Heading + link.Curvature * (distance - link.From));
        }

        internal static double ToHeading(double radians) => (radians / Radians % 360 + 360) % 360;

        static MotionPath PathOf(Track track)
        {
            double[][] pieces = Array.ConvertAll(track.Pieces, piece => new[] { piece.Length, piece.Angle ?? 0, piece.Grade });
            TrackPose start = track.Start;
            pieces[0] = new[] { pieces[0][0], pieces[0][1], pieces[0][2], start.X, start.Y, start.Z, start.Heading };
            return new MotionPath { Pieces = pieces };
        }

        int IndexAt(double distance)
        {
            int low = 0;
            for (int high = links.Length; high - low > 1;)
            {
                int middle = (low + high) / 2;
                if (links[middle].From <= distance) low = middle;
                else high = middle;
            }
            return low;
        }
    }
}
