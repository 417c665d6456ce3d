const ARTICLE = `<h2>Walking the coast path</h2>
<p>We left the harbour at seven with a <b>printed map</b> and a table of tides. The first link of the trail is steep.</p>
<ul><li>Water and a warm layer</li><li>Coins for the ferry</li></ul>
<p>Save the lighthouse for the evening, when the view is best.</p>`;
