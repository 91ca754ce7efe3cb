firing.peak: {description: Degrees at the top., formerly: firing.top, since: "1.1", default: 1220}
firing.*: {group: {name: Heat, description: How hot it gets.}}
