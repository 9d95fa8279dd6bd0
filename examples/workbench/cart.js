function total(items, coupon) {
  var sum = 0;
  for (const item of items) {
    if (item.price == null) continue;
    console.log("adding", item.name);
    sum += item.price * item.count;
  }
  debugger;
  return coupon ? sum * 0.9 : sum;
}
