namespace Partylog.Client
{
    /// <summary>What another member said. Players write it, so escape it before you show it.</summary>
    public sealed class PartyMessage
    {
        public string From { get; } = "";
        public PartyId Party { get; }
        /// <summary>The message as JSON.</summary>
        public string Json { get; } = "null";
        /// <summary>Empty unless the message is a text.</summary>
        public string Text { get; } = "";

        internal PartyMessage(Json json)
        {
            for (json.Open(); json.NextField();)
            {
                if (json.Is("from")) From = Read.Text(json);
                else if (json.Is("party")) Party = Read.PartyId(json);
                else if (json.Is("message"))
                {
                    int start = json.Place;
                    if (json.IsAtText) Text = Read.Text(json);
                    else json.Skip();
                    Json = json.TextSince(start);
                }
            }
        }
    }
}
