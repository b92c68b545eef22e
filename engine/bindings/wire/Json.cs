using System;
using System.Buffers;
using System.IO;
using System.Runtime.CompilerServices;
using System.Text;
using Newtonsoft.Json;

namespace Partylog
{
    /// <summary>
    /// Reads partylog's JSON, which has no spaces, once from start to end. Other text makes it throw or
    /// give nonsense. Json.NET's reader takes several times as long as a command itself, and is used only
    /// to undo escapes.
    /// </summary>
    internal sealed class Json : IDisposable
    {
        /// <summary>The text, and then a zero.</summary>
        private byte[] bytes;
        private int at;
        /// <summary>Where the value of the last field begins, and the last element of any kind.</summary>
        private int valueStart = -1, elementStart = -1;
        /// <summary>The last string, between its quotes.</summary>
        private int word, wordLength;
        private bool wordHasEscapes;

        internal Json(ReadOnlySpan<byte> text)
        {
            bytes = ArrayPool<byte>.Shared.Rent(text.Length + 1);
            text.CopyTo(bytes);
            bytes[text.Length] = 0;
        }

        public void Dispose()
        {
            if (bytes.Length > 0) ArrayPool<byte>.Shared.Return(bytes);
            bytes = Array.Empty<byte>();
        }

        internal int Place
        {
            get => at;
            set => (at, valueStart, elementStart) = (value, -1, -1);
        }

        internal string TextSince(int start) => Encoding.UTF8.GetString(bytes, start, at - start);

        /// <summary>Enters an object or an array.</summary>
        internal void Open() => ++at;

        /// <summary>Goes to the next value of an array, or leaves the array.</summary>
        internal bool NextElement()
        {
            if (bytes[at] == ',') ++at;
            if (bytes[at] is (byte)']' or (byte)'}')
            {
                ++at;
                return false;
            }
            if (at == elementStart || bytes[at] == 0) throw Malformed();
            elementStart = at;
            return true;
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
            } while (IsAtNull);
            return true;
        }

        internal bool IsAtNull => bytes[at] == 'n';
        internal bool IsAtText => bytes[at] == '"';

        /// <summary>Goes to a field that the object must have.</summary>
        internal Json Seek(string name)
        {
            while (NextField())
            {
                if (Is(name)) return this;
            }
            throw new FormatException($"The JSON has no {name}.");
        }

        /// <summary>Reads a string, which becomes the <see cref="Word"/>.</summary>
        internal void NextWord()
        {
            byte[] text = bytes;
            int end = word = at + 1;
            wordHasEscapes = false;
            for (byte each; (each = text[end]) != '"'; ++end)
            {
                if (each == 0) throw Malformed();
                if (each != '\\') continue;
                wordHasEscapes = true;
                ++end;
            }
            wordLength = end - word;
            at = end + 1;
        }

        internal string Word => wordHasEscapes ? Unescaped() : Encoding.UTF8.GetString(bytes, word, wordLength);

        /// <summary>Whether the <see cref="Word"/> is this one, which is ASCII.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal bool Is(string ascii) => ascii.Length == wordLength && StartsWith(ascii);

        internal bool NextBool()
        {
            bool truth = bytes[at] == 't';
            at += truth ? "true".Length : "false".Length;
            return truth;
        }

        internal long NextLong()
        {
            bool isNegative = bytes[at] == '-';
            if (isNegative) ++at;
            long number = 0;
            for (; bytes[at] is >= (byte)'0' and <= (byte)'9'; ++at) number = 10 * number + (bytes[at] - '0');
            return isNegative ? -number : number;
        }

        internal void Skip()
        {
            for (int depth = 0; ;)
            {
                switch ((char)bytes[at])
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
                    case '\0':
                        throw Malformed();
                }
                ++at;
            }
        }

        private FormatException Malformed() => new($"The JSON is malformed at byte {at}.");

        private bool StartsWith(string ascii)
        {
            for (int place = 0; place < ascii.Length; ++place)
            {
                if (bytes[word + place] != ascii[place]) return false;
            }
            return true;
        }

        private string Unescaped()
        {
            using var reader = new JsonTextReader(new StringReader(Encoding.UTF8.GetString(bytes, word - 1, wordLength + 2)));
            return reader.ReadAsString()!;
        }
    }
}
