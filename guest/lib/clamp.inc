; Keeping a signed value within limits.

%ifndef CLAMP_INC
%define CLAMP_INC

; at_least REGISTER, LIMIT
%macro at_least 2
        cmp     %1, %2
        jge     %%within
        mov     %1, %2
%%within:
%endmacro

; at_most REGISTER, LIMIT
%macro at_most 2
        cmp     %1, %2
        jle     %%within
        mov     %1, %2
%%within:
%endmacro

; drop_sign REGISTER
%macro drop_sign 1
        test    %1, %1
        jns     %%positive
        neg     %1
%%positive:
%endmacro

%endif
