"""The folder of a group, laid out as baoyu-wechat-summary lays it out."""
