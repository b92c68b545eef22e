using System;
using System.Runtime.InteropServices;
using static Partylog.Line;
using System.Threading;

namespace Partylog
{
    /// <summary>An open log. If it is never disposed, as in a domain reload, its finalizer closes it.</summary>
    internal sealed class EngineHandle : SafeHandle
    {
        private (int Status, IntPtr Text) closing;
        private volatile bool isAwaited;
        private volatile bool isReleased;

        public EngineHandle() : base(IntPtr.Zero, ownsHandle: true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Closes the log. The text is its last messages, or why it has failed, and is the caller's to free.</summary>
        internal (int Status, IntPtr Text) Finish()
        {
            isAwaited = true;
            Dispose();
            // If a query is running on another thread, that thread closes the log as it returns.
            SpinWait.SpinUntil(() => isReleased);
            return closing;
        }

        protected override bool ReleaseHandle()
        {
            closing = (Native.partylog_close(ref handle, out var text), text);
            if (!isAwaited) Native.partylog_free(text);
            isReleased = true;
            return true;
        }
    }

    /// <summary>The functions of <c>partylog.h</c>.</summary>
    internal static class Native
    {
        private const string Library = "partylog";

        [DllImport(Library)] internal static extern int partylog_open(byte[] directory, byte[] options, out EngineHandle engine, out IntPtr text);
        [DllImport(Library)] internal static extern int partylog_close(ref IntPtr engine, out IntPtr text);
        [DllImport(Library)] internal static extern int partylog_apply(EngineHandle engine, byte[] line, out IntPtr text);
        [DllImport(Library)] internal static extern int partylog_submit(EngineHandle engine, byte[] line, long tag, out IntPtr text);
        [DllImport(Library)] internal static extern int partylog_submit_client(EngineHandle engine, byte[] sender, byte[] line, long tag, out IntPtr text);
        [DllImport(Library)] internal static extern int partylog_erase(EngineHandle engine, byte[] request, long tag, out IntPtr text);
        [DllImport(Library)] internal static extern int partylog_tick(EngineHandle engine, long budget, out IntPtr text);
        [DllImport(Library)] internal static extern int partylog_poll_for(EngineHandle engine, long budget, out IntPtr text);
        [DllImport(Library)] internal static extern int partylog_query(EngineHandle engine, byte[] line, out IntPtr text);
        [DllImport(Library)] internal static extern int partylog_stats(EngineHandle engine, out IntPtr text);
        [DllImport(Library)] internal static extern int partylog_same_party(EngineHandle engine, ref byte player, ref byte other);
        [DllImport(Library)] internal static extern int partylog_read(byte[] directory, byte[] request, out IntPtr text);
        [DllImport(Library)] internal static extern void partylog_free(IntPtr text);

        internal static byte[] Utf8(string text) => Encoder.GetBytes(WithoutZeros(text) + '\0');

        internal static byte[] Utf8Path(string path)
        {
            byte[] bytes = Utf8(path);
            return Array.IndexOf(bytes, (byte)Refused) < 0
                ? bytes
                : throw new PartylogException(Failure.Input, "The directory's name has a zero, or half a surrogate pair.");
        }

        internal static string? Take(IntPtr text)
        {
            if (text == IntPtr.Zero) return null;
            string? copy = Marshal.PtrToStringUTF8(text);
            partylog_free(text);
            return copy;
        }

        internal static unsafe Json TakeJson(IntPtr text)
        {
            int length = 0;
            while (((byte*)text)[length] != 0) ++length;
            var json = new Json(new ReadOnlySpan<byte>((byte*)text, length));
            partylog_free(text);
            return json;
        }

        /// <summary>The call's text, which may be null. Throws if the call failed.</summary>
        internal static IntPtr Check(int status, IntPtr text) =>
            status < 0 ? throw new PartylogException((Failure)status, Take(text) ?? "") : text;
    }
}
