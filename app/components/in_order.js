// Streamlit imports a script again for each change of its data. While the first import is still
// loading, Chromium ends those imports in any order, so older data can arrive after newer.
export default function (given) {
  const { parentElement, data } = given;
  if (data.changedAt < parentElement.changedAt) return;
  parentElement.changedAt = data.changedAt;
  return render(given);
}
