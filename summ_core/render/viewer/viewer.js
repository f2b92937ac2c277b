/**
 * A trace as linked text. Options, all optional:
 *   panels       which to show, in order        card         false shows it only for a pinned word
 *   notes        show the trace's notes         scales       fixed tops for the colour scales
 *   against      other summaries, as tokens     marks        mark novel and repeated words
 *   pinned       the word to start on           method       the saliency method to start on
 *   fixedMethod  offer no other method          aligned      a fixed height for the summary
 *   brief        make that height a headline's  figures      {label, value, isBest} to list under it
 *   title        names it in a saved figure     instead      the pinned word's rival, as in `contrast`
 *   tooLong      only the gate's saliency will come
 *   causes       {calls, server, failure}: ContextCite can be asked for, by the view's `causesRequest`
 *   seeksCauses  ask for them at once, unless that calls a server
 *   diagram      lead with a Diagram, which takes these options    heads  the data of a `headGrid`
 *   awaitsVerdicts  the check's verdicts may yet come, by `receive`
 *   repair(edit), isPasted  a doubtful sentence has a button, as in `repairControl`
 *   request({pinned, method, instead}), choose(candidate), branch(word, alternative),
 *   change({close_gate, hide}), swap(model), showHeads(isShown), pickHead([layer, head])
 *                what a live model can be asked for; an offline page has none of them
 *
 * A sentence selector's step goes by its first word, so that a caller need not tell the two apart.
 * Its contest takes `scales.score`, in ROUGE points.
 */
function Viewer(root, trace, options = {}) {
  return new (trace.decisions ? SelectorView : WordView)(root, trace, options);
}
