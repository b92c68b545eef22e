using System;
using System.Collections.Generic;

namespace Partylog
{
    /// <summary>Calls of event handlers that wait their turn, so that one which throws or polls costs no other its call.</summary>
    internal sealed class HandlerCalls
    {
        private readonly Queue<(Action<Delegate, object> Call, Delegate Handler, object Value)> calls = new();

        internal int Count => calls.Count;

        internal void Add<T>(Action<T>? handlers, T value) where T : class
        {
            if (handlers == null) return;
            foreach (var handler in handlers.GetInvocationList())
                calls.Enqueue((static (handler, value) => ((Action<T>)handler)((T)value), handler, value));
        }

        internal void Add(Action? handlers)
        {
            if (handlers == null) return;
            foreach (var handler in handlers.GetInvocationList())
                calls.Enqueue((static (handler, _) => ((Action)handler)(), handler, handler));
        }

        /// <summary>False if there is none.</summary>
        internal bool MakeNext()
        {
            if (!calls.TryDequeue(out var next)) return false;
            next.Call(next.Handler, next.Value);
            return true;
        }
    }
}
