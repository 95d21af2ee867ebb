using System;
using System.Text;
using System.Threading.Tasks;

namespace Switchback
{
    static class Tokens
    {
        const double SoonestRenewal = 1;

        public static Task<string> Fetch(ConnectOptions options)
        {
            try
            {
                return options.GetToken?.Invoke() ?? Task.FromResult(options.Token);
            }
            catch (Exception error)
            {
                return Task.FromException<string>(error);
            }
        }

        /// <summary>Half of what is left of the token's life, in seconds. Infinite if it does not say.</summary>
        public static double RenewalDelay(string token)
        {
            string[] parts = token.Split('.');
            if (parts.Length != 3) return double.PositiveInfinity;
            string claims = parts[1].Replace('-', '+').Replace('_', '/').PadRight((parts[1].Length + 3) / 4 * 4, '=');
            try
            {
                object expiry = Json.Member(Json.Parse(Encoding.UTF8.GetString(Convert.FromBase64String(claims))), "exp");
                double left = (expiry as double? ?? double.PositiveInfinity) - DateTimeOffset.UtcNow.ToUnixTimeMilliseconds() / 1000.0;
                return Math.Max(SoonestRenewal, left / 2);
            }
            catch (FormatException)
            {
                return double.PositiveInfinity;
            }
        }
    }
}
