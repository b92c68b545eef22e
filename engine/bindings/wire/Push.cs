namespace Partylog
{
    /// <summary>A notification for one player. Its kinds are in <c>Pushes</c>.</summary>
    public partial class Push
    {
        public string To { get; internal set; } = "";
        public Position Position { get; internal set; }

        internal Push() { }

        internal void ReadFrom(Json json)
        {
            for (json.Open(); json.NextField();)
            {
                if (json.Is("to")) To = Read.Text(json);
                else if (json.Is("position")) Position = Read.Position(json);
                else ReadField(json);
            }
        }

        private protected virtual void ReadField(Json json) { }
    }
}
