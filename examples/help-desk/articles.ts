/** The help centre of a made-up bicycle hire scheme. */
export interface Article {
  id: string;
  topic: "billing" | "riding" | "account";
  text: string;
}

export const articles: Article[] = [
  {
    id: "prices",
    topic: "billing",
    text: "The price of a ride is one euro to unlock the bike and ten cents for each minute. A day pass costs nine euros.",
  },
  {
    id: "refunds",
    topic: "billing",
    text: "If you were charged twice or charged for a ride that you did not take, we refund the money to your card within five days.",
  },
  {
    id: "receipts",
    topic: "billing",
    text: "You can download a receipt or a tax invoice for each ride from the history page of the app.",
  },
  {
    id: "payment",
    topic: "billing",
    text: "To change your payment card, open the wallet in the app. If a payment is declined or the card has expired, add a new one.",
  },
  {
    id: "unlocking",
    topic: "riding",
    text: "To unlock a bike, scan the code on the handlebar with the app. If the lock is stuck, lift the saddle and scan it again.",
  },
  {
    id: "parking",
    topic: "riding",
    text: "Park the bike at any dock to end your ride. If the station is full, you get fifteen free minutes to return it to the next one.",
  },
  {
    id: "faults",
    topic: "riding",
    text: "If a bike is broken, has a flat tyre or a weak brake, press the red button on the dock and we will repair it.",
  },
  {
    id: "batteries",
    topic: "riding",
    text: "An electric bike has a range of sixty kilometres. If the battery is low, swap the bike for one that is charged.",
  },
  {
    id: "password",
    topic: "account",
    text: "If you forget your password and cannot sign in, ask for a reset link and we will send it to your email.",
  },
  {
    id: "closing",
    topic: "account",
    text: "To close your account and delete your data, cancel the membership in the settings of the app.",
  },
  {
    id: "age",
    topic: "account",
    text: "You must be sixteen years old to register. A child who is younger than that age cannot ride with your account.",
  },
  {
    id: "lost-items",
    topic: "account",
    text: "If you lost a phone or a bag, or left it in the basket, call the lost property office with the number of the bike.",
  },
];
