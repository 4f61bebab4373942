//! Emission densities and Baum-Welch for hidden Markov models.
