const counts = new Intl.NumberFormat("en");
const signed = new Intl.NumberFormat("en", {
  signDisplay: "exceptZero",
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});

export const formatCount = (count: number) => counts.format(count);
export const formatSigned = (number: number) => signed.format(number).replace("-", "−");
export const formatPercent = (share: number) => `${Math.round(share * 100)}%`;
