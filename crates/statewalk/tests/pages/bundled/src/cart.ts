export function checkOut(how: string): void {
  if (how === "voucher") {
    console.log("A voucher");
  }
  throw new Error("no total");
}

export function refund(amount: number): string {
  const fee = Math.max(1, amount / 10);
  return `${amount - fee} will be paid back within a week`;
}
