package com.example.scoring;

/** What the model made of one frame. */
public record Score(String streamId, long sequence, double contrast) {}
