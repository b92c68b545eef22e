namespace Partylog
{
    /// <summary>Any of those in <c>Commands</c>.</summary>
    public abstract class Command
    {
        internal abstract string Word { get; }
        /// <summary>Its own <c>party</c> stands in for that of the <see cref="Context"/>.</summary>
        internal virtual bool NamesParty => false;
        internal abstract void AddTo(Line line);
    }

    public abstract class PlayerCommand : Command { }
}
