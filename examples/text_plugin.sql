-- Needs the functions of text_plugin.cpp. The first statement is as it would be for Flink.
CREATE TEMPORARY FUNCTION mask AS 'com.example.Mask';

SET 'execution.runtime-mode' = 'batch';

SELECT mask(card, 4) AS card, median_length(word) AS usual_length
FROM (VALUES ('4111111111111111', 'please block my stolen card')) AS notes (card, note),
     LATERAL TABLE(words(note))
GROUP BY card;
