var greeting = "hi";

function count(items) {
    var total = 0; // so far
    for (var i = 0; i < items.length; i++) total += items[i];
    return total;
}
