using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using Newtonsoft.Json;

namespace Partylog
{
    /// <summary>
    /// Owns a text that the engine gave, and reads its JSON once from start to end, where it lies. That
    /// JSON is well formed and has no spaces, so nothing is checked. Json.NET's reader takes several
    /// times as long as the command itself, and is used only to undo escapes.
    /// </summary>
    internal sealed unsafe class Json : SafeHandle
    {
        private byte* at;
        /// <summary>Where the value of the last field begins.</summary>
        private byte* valueStart;
        /// <summary>The last string, between its quotes.</summary>
        private byte* word;
        private int wordLength;
        private bool wordHasEscapes;

        internal Json(IntPtr text) : base(IntPtr.Zero, ownsHandle: true)
        {
            SetHandle(text);
            at = (byte*)text;
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.partylog_free(handle);
            return true;
        }

        internal IntPtr Place
        {
            get => (IntPtr)at;
            set => at = (byte*)value;
        }

        internal string TextSince(IntPtr start) => Encoding.UTF8.GetString((byte*)start, (int)(at - (byte*)start));

        /// <summary>Enters an object or an array.</summary>
        internal void Open() => ++at;

        /// <summary>Goes to the next value of an array, or leaves the array.</summary>
        internal bool NextElement()
        {
            if (*at == ',') ++at;
            if (*at is not ((byte)']' or (byte)'}')) return true;
            ++at;
            return false;
        }

        /// <summary>
        /// Goes to the next value of an object that is not null, or leaves the object. The field's name
        /// becomes the <see cref="Word"/>. A value that was not read is skipped.
        /// </summary>
        internal bool NextField()
        {
            do
            {
                if (at == valueStart) Skip();
                if (!NextElement()) return false;
                NextWord();
                valueStart = ++at;
            } while (*at == 'n');
            return true;
        }

        internal bool IsAtNull => *at == 'n';

        /// <summary>Goes to a field that the object must have.</summary>
        internal Json Seek(string name)
        {
            while (NextField())
            {
                if (Is(name)) return this;
            }
            throw new FormatException($"The engine's JSON has no {name}.");
        }

        /// <summary>Reads a string, which becomes the <see cref="Word"/>.</summary>
        internal void NextWord()
        {
            byte* end = word = at + 1;
            wordHasEscapes = false;
            for (byte each; (each = *end) != '"'; ++end)
            {
                if (each != '\\') continue;
                wordHasEscapes = true;
                ++end;
            }
            wordLength = (int)(end - word);
            at = end + 1;
        }

        internal string Word => wordHasEscapes ? Unescaped() : Encoding.UTF8.GetString(word, wordLength);

        /// <summary>Whether the <see cref="Word"/> is this one, which is ASCII.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal bool Is(string ascii) => ascii.Length == wordLength && StartsWith(ascii);

        internal bool NextBool()
        {
            bool truth = *at == 't';
            at += truth ? "true".Length : "false".Length;
            return truth;
        }

        internal long NextLong()
        {
            bool isNegative = *at == '-';
            if (isNegative) ++at;
            long number = 0;
            for (; *at is >= (byte)'0' and <= (byte)'9'; ++at) number = 10 * number + (*at - '0');
            return isNegative ? -number : number;
        }

        internal void Skip()
        {
            for (int depth = 0; ;)
            {
                switch ((char)*at)
                {
                    case '"':
                        NextWord();
                        continue;
                    case '[' or '{':
                        ++depth;
                        break;
                    case ',' or ']' or '}' or '\0' when depth == 0:
                        return;
                    case ']' or '}':
                        --depth;
                        break;
                }
                ++at;
            }
        }

        private bool StartsWith(string ascii)
        {
            for (int place = 0; place < ascii.Length; ++place)
            {
                if (word[place] != ascii[place]) return false;
            }
            return true;
        }

        private string Unescaped()
        {
            using var reader = new JsonTextReader(new StringReader(Encoding.UTF8.GetString(word - 1, wordLength + 2)));
            return reader.ReadAsString()!;
        }
    }
}
