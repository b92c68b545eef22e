using System;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Partylog.Client
{
    /// <summary>A WebSocket with text messages. Disposing closes it.</summary>
    public interface ISocket : IDisposable
    {
        /// <summary>It is called only after <see cref="ISocketListener.Opened"/>, and must not wait.</summary>
        void Send(string text);
    }

    /// <summary>A socket may call these on any thread, one at a time.</summary>
    public interface ISocketListener
    {
        void Opened();
        /// <summary>A whole message. The listener copies it.</summary>
        void Received(ReadOnlySpan<byte> utf8);
        /// <summary>Also if it could not be opened.</summary>
        void Closed(string cause);
    }

    /// <summary>It always has a read pending, and so answers the server's pings even while the game's thread is busy.</summary>
    internal sealed class SystemSocket : ISocket
    {
        private readonly ClientWebSocket socket = new();
        private Task sending = Task.CompletedTask;

        internal SystemSocket(Uri url, ISocketListener listener) => _ = Task.Run(() => Listen(url, listener));

        public void Send(string text) => sending = SendAfter(sending, text);

        public void Dispose() => socket.Dispose();

        /// <summary>Once one fails, so does the read, which reports it.</summary>
        private async Task SendAfter(Task earlier, string text)
        {
            try
            {
                await earlier.ConfigureAwait(false);
                var bytes = new ArraySegment<byte>(Encoding.UTF8.GetBytes(text));
                await socket.SendAsync(bytes, WebSocketMessageType.Text, true, CancellationToken.None).ConfigureAwait(false);
            }
            catch (Exception)
            {
                socket.Abort();
            }
        }

        private async Task Listen(Uri url, ISocketListener listener)
        {
            string cause = "The server cannot be reached.";
            try
            {
                await socket.ConnectAsync(url, CancellationToken.None).ConfigureAwait(false);
                cause = "The connection has closed.";
                listener.Opened();
                var bytes = new byte[4096];
                for (int size = 0; ;)
                {
                    if (size == bytes.Length) Array.Resize(ref bytes, 2 * size);
                    var part = await socket.ReceiveAsync(bytes.AsMemory(size), CancellationToken.None).ConfigureAwait(false);
                    if (part.MessageType == WebSocketMessageType.Close) break;
                    size += part.Count;
                    if (!part.EndOfMessage) continue;
                    listener.Received(new ReadOnlySpan<byte>(bytes, 0, size));
                    size = 0;
                }
                if (socket.CloseStatusDescription is { Length: > 0 } given) cause = given;
            }
            catch (Exception)
            {
                // The cause says as much as a player can act on.
            }
            listener.Closed(cause);
        }
    }
}
